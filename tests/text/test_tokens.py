import pytest
from hypothesis import given
from hypothesis import strategies as st

from textedit_gym.text.rewriting import Edit, edits_between, rewrite
from textedit_gym.text.tokens import TOKENIZERS, BulkEncoder, suitable_tokenizer
from textedit_gym.text.vocabulary import Vocabulary

WORDS, CHARACTERS = TOKENIZERS["word"], TOKENIZERS["character"]
TEXTS = st.text("ab_1 \t\xa0.,'s(\"-\xe9\u0301\u4f60\u3002\U0001f600\u200d") | st.text()
both = pytest.mark.parametrize("tokenizer", TOKENIZERS.values(), ids=list(TOKENIZERS))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("(Hi, you)", "(_ Hi _, you _)"),
        ("Hi , you .", "Hi , you ."),
        ("don't pay 1,000.50.", "don't pay 1,000.50 _."),
        ("it 's 'so'", "it 's '_ so _'"),
        ("well-known snake_case _", "well _-_ known snake_case _"),
        ("हिन्दी भाषा।", "हिन्दी भाषा _।"),
    ],
)
def test_words_and_marks(text, tokens):
    assert WORDS.split(text) == tokens.split()


@both
@given(TEXTS)
def test_tokens_keep_all_but_the_kind_of_white_space(tokenizer, text):
    tokens, vocabulary = tokenizer.split(text), Vocabulary([])
    assert tokenizer.join(tokens) == " ".join(text.split())
    assert [
        *map(vocabulary.decode, BulkEncoder(tokenizer, vocabulary).encode([text, ""]).lists())
    ] == [
        tokens,
        [],
    ]


@both
@given(TEXTS, TEXTS)
def test_the_edits_between_two_texts_turn_one_into_the_other(tokenizer, source, target):
    edits = edits_between(tokenizer.split(source), tokenizer.split(target))
    assert rewrite(source, edits, tokenizer).split() == target.split()


@both
@given(
    st.lists(st.sampled_from([" ", "  ", "\t", "\xa0", " \u3000"]), min_size=5, max_size=5),
    st.data(),
)
def test_replacing_a_token_touches_nothing_else(tokenizer, gaps, data):
    text = "{}a{}B{}\xe9{}d{}".format(*gaps)
    old = data.draw(st.sampled_from("aB\xe9d"))
    at = tokenizer.split(text).index(old)
    assert rewrite(text, [Edit(at, at + 1, "x")], tokenizer) == text.replace(old, "x")


@pytest.mark.parametrize(
    ("text", "edits", "output"),
    [
        ("  a  b\r\n", [(1, 1, "_,"), (2, 2, "_.")], "  a,  b.\r\n"),
        ("a x\tb", [(1, 2, None)], "a\tb"),
        ("a\xa0x b", [(1, 2, None)], "a\xa0b"),
        ("\tx a", [(0, 1, None)], "\ta"),
        ("well-known", [(1, 2, None)], "well known"),
        ("well known", [(1, 1, "_-_")], "well-known"),
        ("a (b) c", [(1, 2, None), (2, 3, None), (3, 4, None)], "a c"),
        ("(b)", [(1, 1, "a")], "(a b)"),
    ],
)
def test_white_space_beside_an_edit(text, edits, output):
    assert rewrite(text, [Edit(*edit) for edit in edits], WORDS) == output


def test_the_script_decides_between_words_and_characters():
    assert suitable_tokenizer("我用Python写程序。") is CHARACTERS
    assert suitable_tokenizer("The sign said 你好 to all who came.") is WORDS
