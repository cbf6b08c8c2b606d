import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textedit_gym import InputError
from textedit_gym.data.columns import Columns
from textedit_gym.data.reading import Reader
from textedit_gym.tasks import load_task

PAIRS = [
    ('"Hi" he say, and go', '"Hi," he said, and went.'),
    ("she have 1,000 cats; no dogs", "She has 1,000 cats; no dogs."),
    ("un caf\xe9 svp | merci", "Un caf\xe9, svp."),
    ('an "open quote', 'An "open" quote.'),
]


def table(separator, header=("source", "target"), rows=PAIRS, **options):
    rows = [header, *rows] if header else rows
    if separator == "\t" and not options:
        return "".join("\t".join(row) + "\n" for row in rows)
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator="\n", **options).writerows(
        rows
    )
    return out.getvalue()


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def save(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return [folder / name for name in files]


def read(data, split="all", window=200, **columns):
    records = Reader(Columns.of(**columns), window).splits(data)[split]
    return [(r.source, *r.targets, *[f"@{r.context}"] * bool(r.context)) for r in records]


FILES = {
    "a.tsv": table("\t"),
    "bare.tsv": table("\t", None),
    "bare.txt": table("\t", None),
    "quoted.tsv": table("\t", quoting=csv.QUOTE_ALL),
    "a.csv": table(","),
    "bare.csv": table(",", None),
    "semicolons.csv": table(";"),
    "bare semicolons.csv": table(";", None),
    "quoted.csv": table(",", quoting=csv.QUOTE_ALL),
    "shouted.csv": table(",", (" BEFORE", "After ")),
    "turned.tsv": table(
        "\t", ("Corrected Text", "id", "input_text"), [(b, "1", a) for a, b in PAIRS]
    ),
    "titled.csv": "My corrections, 2024\n\n" + table(","),
    "titled.tsv": "My corrections\t\n\t\n" + table("\t"),
    "excel.csv": "sep=;\n"
    + table(";", ("src", "tgt", ""), [(*pair, "") for pair in PAIRS])
    + ";;\n",
    "a.jsonl": json_lines({"id": 1, "Source": a, "Target": b} for a, b in PAIRS),
    "objects.txt": json_lines({"target": b, "source": a} for a, b in PAIRS),
    "a.json": json.dumps([{"input": a, "output": b} for a, b in PAIRS], indent=1),
}
SAVED = {
    "clean": str,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n \n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them_give_the_same_pairs(tmp_path, name, form):
    assert read(save(tmp_path, {name: SAVED[form](FILES[name])})) == PAIRS


@given(
    st.lists(st.tuples(*[st.text('ab ,;"\n\xe9').map(lambda text: f"x{text}z")] * 2), min_size=1),
    st.sampled_from(",;"),
)
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator):
    files = save(tmp_path_factory.getbasetemp(), {"any.csv": table(separator, rows=rows)})
    assert [[*map(str.split, pair)] for pair in read(files)] == [[*map(str.split, r)] for r in rows]


def test_columns_by_name_or_number_with_references_and_a_context(tmp_path):
    files = {
        "usual.tsv": "src\tmt\tpe\nE\ta\tb\n",
        "references.csv": "ref1,source,ref2,context\nb,a,c,E\n,d,e,\n",
        "odd.csv": "id,Falsch,Richtig,Auch\n1,a,b,c\n",
        "bare.tsv": "7\tb\ta\n",
        "lists.jsonl": json_lines([{"sentence": "a", "corrections": ["b", "c"]}]),
    }
    usual, references, odd, bare, lists = save(tmp_path, files)
    assert read(usual) == [("a", "b", "@E")]
    assert read(references) == [("a", "b", "c", "@E"), ("d", "e")]
    assert (
        read(odd, source="falsch", targets=["Richtig", "auch"]) == read(lists) == [("a", "b", "c")]
    )
    assert read(bare, source=3, targets="2") == [("a", "b")]


def test_a_list_of_words_may_hold_the_usual_names(tmp_path):
    rows = [("helo", "hello"), ("befor", "before"), ("wrong", "correct"), ("teh", "the")]
    assert read(save(tmp_path, {"words.tsv": table("\t", None, rows)})) == rows


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tsv", table("\t") + "alone\n", "a.tsv, line 6: this row has 1 field"),
        ("a.tsv", table("\t") + "a\tb\tc\n", "line 6: this row has 3 fields"),
        ("a.tsv", "Title\n" + table("\t", None), "line 1: .* a header below a title"),
        ("a.csv", table(",") + "a, b,c\n", "line 6: .* quote a text that has ','"),
        ("a.csv", table(",") + '"a,b\nc,d\n', "line 6: a quoted field is not closed"),
        ("a.csv", table(",", ("falsch", "richtig")), "line 1: cannot tell .* 'falsch', 'richtig'"),
        ("a.csv", table(",", ("text", "label")), "line 1: cannot tell"),
        ("a.csv", "source,target,\na, b,c\n", "line 2: this row has 3 fields"),
        ("a.tsv", "a b\tc d\te f\n", "line 1: cannot tell"),
        ("a.txt", "Plain text, as it is.\nAnd more.\n", "line 1: .* give --noise"),
        ("a.tsv", table("\t").encode("utf-16"), "a.tsv is not UTF-8"),
        ("a.tsv", "source\ttarget\n", "has no texts"),
        ("a.tsv", "a\t" + "b" * 2_000_000, "line 1: longer than the limit"),
        ("a.jsonl", '{"source": "a", "target": "b"}\n{"source": "a"', "line 2: not JSON"),
        ("a.jsonl", '{"source": "a", "target": 3}', "line 1: a text must be a string, not 3"),
        ("a.jsonl", '{"source": "a", "target": null}', "line 1: the target is missing"),
        ("a.jsonl", '{"source": "\\ud83d", "target": "a"}', "line 1: .* surrogate"),
        ("a.jsonl", '{"a": "a", "b": "b"}', "line 1: cannot tell .* the keys 'a', 'b'"),
        ("a.m2", "S a b\nA 1 3|||R|||c|||REQUIRED|||-NONE-|||0\n", "line 2: the edit lies outside"),
        ("a.m2", "S a b\nA 0 1|||R|||c\n", "line 2: an edit is"),
        ("a.m2", "S a b\n" + "A 0 2|||R|||c|||REQUIRED|||-NONE-|||0\n" * 2, "line 3: .* overlaps"),
        ("a", "a\tO\n" * 9 + "b\tDASH\n", "line 10: a line must be a word and one of the labels"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_name_the_line_and_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(save(tmp_path, {name: text}))


M2 = """\
S He go to to school
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0
A 1 2|||R:VERB|||goes|||REQUIRED|||-NONE-|||0
A 1 3|||R:VERB|||has gone||went|||REQUIRED|||-NONE-|||1
A 5 5|||M:PUNCT|||.|||REQUIRED|||-NONE-|||1

S Fine .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Untouched
"""


@pytest.mark.parametrize("form", SAVED)
def test_m2_gives_a_reference_for_each_annotator(tmp_path, form):
    assert read(save(tmp_path, {"a.txt": SAVED[form](M2)})) == [
        ("He go to to school", "He goes to school", "He has gone to school ."),
        ("Fine .", "Fine ."),
        ("Untouched", "Untouched"),
    ]


LABELLED = "well\tCOMMA\nwho\tO\nis\tO\n\tQUESTION\nmr.\tO\n1,000\tPERIOD\n\tCOMMA\n"


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize(
    "text",
    [LABELLED, LABELLED.lower(), LABELLED.replace("\t", " "), "Talks\nword\tlabel\n" + LABELLED],
)
def test_running_text_is_cut_by_count_and_not_by_its_labels(tmp_path, text, form):
    windows = read(save(tmp_path, {"talks": SAVED[form](text)}), window=2)
    assert windows == [("well who", "well, who"), ("is mr.", "is? mr."), ("1,000", "1,000.")]


def test_aligned_files(tmp_path):
    files = {"a": "one \n\nthree\n", "b": "One\r\n\r\nThree", "c": "1\n\n3\n", "gap": "One\n\n\n"}
    a, b, c, gap = save(tmp_path, files)
    assert read((str(a), str(b))) == [("one", "One"), ("three", "Three")]
    assert read([a, b, c]) == [("one", "One", "1"), ("three", "Three", "3")]
    assert read([a, b, c], context=3)[0] == ("one", "One", "@1")
    named = save(tmp_path, {"a.tgt": "1", "a.src": "2", "a.ref": "3"})
    assert read(named) == [("1", "2", "3")]
    assert read([a, gap]) == [("one", "One"), ("three", "")]
    with pytest.raises(InputError, match=r"a has 2 texts but .*short has 1"):
        read([a, *save(tmp_path, {"short": "One\n"})])


@pytest.mark.parametrize(
    "names",
    [
        ["train_x.txt", "train_y.txt"],
        ["X_train.TXT", "y_train.txt"],
        ["corpus.train.orig", "corpus.train.simp.0"],
        ["train15_error.txt", "train15_correct.txt"],
    ],
)
def test_a_folder_is_read_by_its_file_names(tmp_path, names):
    others = {
        "Dev.csv": table(","),
        "test2": table("\t"),
        "test2asr": "",
        "LICENSE": "",
        "latest": "",
    }
    save(tmp_path, {names[0]: "a\n", names[1]: "b\n"} | others)
    assert [read(tmp_path, split) for split in ("train", "val", "test")] == [
        [("a", "b")],
        PAIRS,
        PAIRS,
    ]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["pairs.tsv"], "no file with train"),
        (["train.src"], "train.src has no file of sources or targets"),
        (["train.de", "train.en"], "cannot tell .* file endings 'de', 'en'"),
        (["train.tsv", "train.csv"], "more than one train set"),
        (["train-1.tsv", "train-2.tsv"], "more than one train set"),
    ],
)
def test_an_unclear_folder_is_refused(tmp_path, names, cause):
    save(tmp_path, dict.fromkeys(names, "a\tb\n"))
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "train")


def test_rows_in_memory():
    rows = [("a", "b"), ["c", ["d", "e"], "E"], {"source": "f", "target": "g"}]
    assert read(iter(rows)) == [("a", "b"), ("c", "d", "e", "@E"), ("f", "g")]
    assert read({"validation": rows[:1]}, "val") == [("a", "b")]
    assert read(["some text", "more"], plain=True) == [("some text",), ("more",)]
    for data in (7, [("a",)], [("a", 1)], {"other": rows}, ["no such file", "nor this"]):
        with pytest.raises(InputError):
            read(data)


def test_plain_text_is_a_text_a_line_or_one_column(tmp_path):
    files = {
        "a.txt": "Text, and more\n\nWell, fine\n",
        "a.csv": 'id,text\n1,"Text, and more"\n2,"Well, fine"\n',
    }
    for path in save(tmp_path, files):
        assert read(path, plain=True) == [("Text, and more",), ("Well, fine",)]


def test_an_arithmetic_task_takes_a_file_too(tmp_path):
    (path,) = save(tmp_path, {"sums.csv": "before;after\n(2+3)+4=9;5+4=9\n"})
    task = load_task("AES-v0", data=path)
    assert task.game.strings(task.pairs("train").targets) == ["5 + 4 == 9"]


@pytest.mark.parametrize(
    "rows",
    [
        [(f"source {n}", f"target {n}") for n in range(5)],
        [("hi", "Hi."), *PAIRS],
        [("before", "Before."), *PAIRS],
        [('{"a": 1', '{"a": 1}'), *PAIRS],
    ],
)
def test_a_first_pair_is_not_taken_for_something_else(tmp_path, rows):
    sides = ("".join(f"{text}\n" for text in side) for side in zip(*rows, strict=True))
    assert read(save(tmp_path, {"a.tsv": table("\t", None, rows)})) == rows
    assert read(save(tmp_path, dict(zip("ab", sides, strict=True)))) == rows


def test_noise_does_not_turn_pairs_with_an_unusual_target_into_plain_text(tmp_path):
    with pytest.raises(InputError, match="cannot tell"):
        read(save(tmp_path, {"a.csv": table(",", ("source", "better one"))}), plain=True)


def test_extra_data_may_have_the_named_columns_or_the_usual_ones(tmp_path):
    files = {"a.csv": "f,r\na,b\n", "b.csv": "r,f\nd,c\n", "c.csv": "y,x\nf,e\n", "d.txt": "g\n"}
    own, *extra = save(tmp_path, files)
    columns = {"source_column": "f", "target_column": "r"}
    task = load_task("TextEdit-v0", data=own, extra=extra, noise="lowercase", **columns)
    assert task.game.strings(task.pairs("train").targets) == [*"bbdfg"]
