import json
import shutil
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq, Levenshtein

from textedit_agents.editing import edit_texts
from textedit_agents.manifest import Manifest
from textedit_agents.models.text.tagger import WRITE, Tagger
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training import loop
from textedit_agents.training.calibration import calibrate
from textedit_agents.training.cloning import train
from textedit_agents.training.tags import tag_records
from textedit_gym import InputError
from textedit_gym.data.records import Record
from textedit_gym.game.engine import Engine
from textedit_gym.tasks import load_task
from textedit_gym.text.texts import Pairs, Texts

WORDS = st.lists(st.sampled_from(["a", "car", "cars", "the", "cart", "zoo"]), max_size=8).map(
    " ".join
)
GAME = load_task("TextEdit-v0", data=[("a", "a car cars the cart", "zoo")]).game
BLANK = Tagger(GAME, width=8, buckets=8)


def tagged(source, target):
    record = Record(source, (target,), "zoo", "", 0)
    (example,) = tag_records(BLANK, [record], False, np.random.default_rng(0))
    return example


@given(WORDS, WORDS)
def test_playing_the_labels_reaches_the_target_and_keeps_all_that_it_can(source, target):
    text, removed = source, 0
    while (example := tagged(text, target)).labels.any():
        pairs = Pairs.unanswered(Texts.pack([example.text]), Texts.pack([example.context]))
        engine = Engine.playing(BLANK.game, pairs)
        engine.apply(BLANK.splices(engine.reveal(), example.labels))
        text, removed = engine.text(0), removed + np.count_nonzero(example.labels[0, 1::2])
    assert text == target
    assert removed == len(source.split()) - LCSseq.similarity(source.split(), target.split())


def test_a_word_is_replaced_by_the_one_spelt_like_it():
    tags = [WRITE + GAME.vocabulary[token] for token in ("a", "cars")]
    assert tagged("car", "a cars").labels.tolist() == [[*tags, 0]]


def test_it_learns_and_keeps_what_it_has_never_seen(tagger_run):
    assert tagger_run.score(tagger_run.pairs("test"))["sequence_accuracy"] == 1
    texts = [
        "  teh  Ünïcorn and um\xa0dog\tbut 你好 cat now ",
        "",
        " \t",
        "the cat and dog, but tree road now.",
    ]
    assert tagger_run.edit(texts) == ["  the  Ünïcorn and\xa0dog,\tbut 你好 cat now. ", *texts[1:]]
    assert not tagger_run.agent.game.vocabulary.has_unseen


def test_a_long_line_is_edited_in_pieces(tagger_run, sentences):
    source, target = map(" ".join, zip(*sentences[:150], strict=True))
    assert len(source.split()) > 20 * tagger_run.agent.window
    assert tagger_run.edit([source]) == [target]


class Marker:
    """Puts a mark after each word that has none, one edit for each call."""

    reads_text = True

    def __init__(self, window):
        self.game, self.window = load_task("TextEdit-v0", data=[("a", "a!")]).game, window

    def forked(self):
        return self

    def propose(self, observations, count=1):
        moves = []
        for ids in observations.tolist():
            assert ids.count(2) <= self.window
            bare = [i + 1 for i, token in enumerate(ids) if token == 2 and ids[i + 1] != 1]
            moves.append([[[bare[0], bare[0], 1] if bare else [-1, -1, 0]]])
        return np.array(moves), np.zeros((len(moves), 1))


@given(st.integers(1, 120), st.integers(1, 30))
def test_each_place_of_a_long_line_is_edited_by_one_piece(length, window):
    (output,) = edit_texts(Marker(window), ["a " * length], [""])
    assert output == "a! " * length


def test_one_edit_per_call_comes_to_the_same_in_more_calls(tagger_run, sentences):
    source, target = "teh cat and um dog but tree road now", "the cat and dog, but tree road now."
    ((states, output),) = tagger_run.trace([source])
    assert (len(states), output) == (2, target)
    assert states[1].count("\x1b[1;32m") == 3
    ((states, output),) = Run(tagger_run.folder, edits_per_call=1).trace([source])
    assert (len(states), output) == (5, target)
    assert Run(tagger_run.folder, threshold=1).edit([source]) == [source]


def test_edits_that_make_validation_worse_are_not_made(tagger_run, sentences):
    tagger = Run(tagger_run.folder).agent
    already_right = [Record(source, (source,), "", "", 0) for source, _ in sentences[:20]]
    assert calibrate(tagger, already_right)["sequence_accuracy"] == 1
    assert edit_texts(tagger, [sentences[30][0]], [""]) == [sentences[30][0]]


def test_it_copies_unseen_words_from_a_context(tmp_path):
    random = Random(0)
    names = ["".join(random.choices("bdgkaeiou", k=6)) for _ in range(600)]
    openings = random.choices(["hi", "well hi"], k=600)
    rows = [
        (f"Hallo {i}", f"Hallo {i} {name}", f"{openings[i]} {name} there")
        for i, name in enumerate(names)
    ]
    settings = Settings("TextEdit-v0", {"data": rows, "vocabulary_size": 5}, epochs=12)
    run = train(settings, tmp_path, quiet=True)
    assert run.edit(["Hallo 5"], contexts=["hi bakugo there"]) == ["Hallo 5 bakugo"]
    with pytest.raises(InputError, match="with a context"):
        run.edit(["Hallo"])


def test_the_insert_design_never_changes_a_word(tmp_path):
    pairs = [(f"word {n}", f"word, {n}.") for n in range(30)]
    run = train(
        Settings("TextEdit-v0", {"data": pairs, "design": "insert"}, epochs=1), tmp_path, quiet=True
    )
    (output,) = Run(run.folder, threshold=1e-6).edit(["some other text"])
    assert (
        Levenshtein.distance("some other text", output, weights=(0, 1, 1)) == 0 < len(output) - 15
    )


def test_a_stopped_run_goes_on_to_the_same_weights(sentences, tmp_path, monkeypatch):
    clean = [target for _, target in sentences[:60]]
    settings = Settings("TextEdit-v0", {"data": clean, "noise": "punctuation+typos"}, epochs=3)
    whole = train(settings, tmp_path / "whole", quiet=True)
    step = loop.Training._step

    def failing(self):
        if self.progress.steps == 4:
            raise KeyboardInterrupt
        return step(self)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop.Training, "_step", failing)
        train(settings, tmp_path / "stopped", quiet=True)
    assert train(settings, tmp_path / "stopped", quiet=True).digest() == whole.digest()


def test_the_pointer_plays_real_text_too(tmp_path):
    pairs = [(f"say {n} now", f"say {n}, now") for n in range(100)]
    settings = Settings("TextEdit-v0", {"data": pairs}, agent="pointer", epochs=40)
    assert train(settings, tmp_path, quiet=True).edit([" say  7 now"]) == [" say  7, now"]


@pytest.fixture(scope="module", params=["Bert", "Roberta"])
def encoder(request, tmp_path_factory):
    """A tiny encoder of random weights, with a tokenizer of single letters."""
    transformers = pytest.importorskip("transformers")
    folder, letters = tmp_path_factory.mktemp("encoder"), "abcdefghijklmnopqrstuvwxyz,."
    if request.param == "Bert":
        tokens = [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "[MASK]",
            *letters,
            *(f"##{c}" for c in letters),
        ]
        options = {}
    else:
        tokens, options = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *letters], {"merges": []}
    vocabulary = {token: index for index, token in enumerate(tokens)}
    getattr(transformers, f"{request.param}Tokenizer")(vocab=vocabulary, **options).save_pretrained(
        folder
    )
    sizes = {
        "hidden_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 16,
    }
    config = getattr(transformers, f"{request.param}Config")(
        vocab_size=len(tokens), max_position_embeddings=100, **sizes
    )
    torch.manual_seed(0)
    getattr(transformers, f"{request.param}ForMaskedLM")(config).save_pretrained(folder)
    return folder


def test_a_run_on_a_pretrained_encoder_stands_alone(encoder, tmp_path):
    from transformers import AutoModel, AutoTokenizer

    folder = shutil.copytree(encoder, tmp_path / "encoder")
    pairs = [(f"a{'b' * n} cd", f"a{'b' * n}, cd", "ef") for n in range(30)]
    settings = Settings(
        "TextEdit-v0", {"data": pairs}, pretrained=folder, epochs=1, learning_rate=1e-9
    )
    train(settings, tmp_path / "run", quiet=True)
    shutil.rmtree(folder)
    run = Run(tmp_path / "run", threshold=1)

    inputs = AutoTokenizer.from_pretrained(encoder)(" ab, c", " ef", return_tensors="pt")
    expected = AutoModel.from_pretrained(encoder)(**inputs).last_hidden_state[0]
    features = run.agent.encoder.read([[" ab", ",", " c"], [" a"] * 20], [[" ef"], []])
    last_of_c = inputs.char_to_token(5)
    assert torch.allclose(features.ends[0, 3], expected[last_of_c], atol=1e-4)

    long = "\u200b " + "abcdefghijkl " * 300  # many more subwords than it has positions
    assert run.edit([long], contexts=["ef"]) == [long]
    with pytest.raises(InputError, match="context length"):
        run.edit(["ab"], contexts=[long])


def test_only_encoders_with_safe_weights_are_loaded(encoder, tmp_path):
    def attempt(folder):
        data = [(f"a {n}", f"a, {n}") for n in range(20)]
        train(Settings("TextEdit-v0", {"data": data}, pretrained=folder), tmp_path / "run")

    folder = shutil.copytree(encoder, tmp_path / "encoder")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        attempt(folder)
    (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(InputError, match="gpt2, not an encoder"):
        attempt(folder)
    with pytest.raises(InputError, match="cannot load the encoder"):
        attempt(tmp_path / "missing")
    assert not (tmp_path / "run").exists()


def test_a_long_insertion_gets_the_calls_that_it_needs():
    ending = " ".join("abcdefghijkl")
    task = load_task("TextEdit-v0", data=[(f"w{n}", f"w{n} {ending}") for n in range(20)])
    tagger = Manifest.describe(Settings("TextEdit-v0"), task).build_agent(task)
    assert tagger.game.rules.max_steps > 12
