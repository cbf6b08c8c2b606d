import gymnasium as gym
import pytest

from textedit_gym import InputError
from textedit_gym.tasks import load_task

SOURCES = "( 2 + 3 ) + 4 == 9\n7 - ( 8 - 6 ) == 5\n2 * 3 == ( - 4 + 10 )\n"
TARGETS = "5 + 4 == 9\n7 - 2 == 5\n2 * 3 == 6\n"


def folder(path, sources=SOURCES, targets=TARGETS, names=("train_x.txt", "train_y.txt")):
    for name, text in zip(names, (sources, targets), strict=False):
        (path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read(data, split="train", **arguments):
    task = load_task("AES-v0", data=data, **arguments)
    pairs = task.pairs(split)
    return task.game.strings(pairs.sources), task.game.strings(pairs.targets)


SAVED = {
    "clean": str,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n \n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "as typed": lambda text: text.replace(" ", "").replace("==", "=").replace("*", "x"),
    "typeset": lambda text: text.replace("-", "\N{MINUS SIGN}").replace("*", "\xd7"),
    "leading zeros": lambda text: text.replace(" 4", " 04"),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("both", [False, True])
def test_files_as_people_save_them_give_the_same_pairs(tmp_path, form, both):
    data = folder(tmp_path, SAVED[form](SOURCES), SAVED[form](TARGETS) if both else TARGETS)
    assert read(data) == (SOURCES.splitlines(), TARGETS.splitlines())


def test_file_names_may_have_any_case(tmp_path):
    assert read(folder(tmp_path, names=("Train_X.TXT", "TRAIN_y.txt")))[1] == TARGETS.splitlines()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"sources": SOURCES + "2 == 2\n"}, r"train_x.txt has 4 texts but .*train_y.txt has 3"),
        ({"sources": "\n" + SOURCES, "targets": TARGETS.replace("\n", "\n\n")}, "do not line up"),
        ({"sources": "Sums\n" + SOURCES, "targets": "Sums\n" + TARGETS}, "x.txt, line 1: 'S'"),
        ({"sources": SOURCES.replace("8", "800")}, "x.txt, line 2: 800 is outside"),
        ({"sources": SOURCES.replace("8", "9" * 9000)}, r"line 2: 9+\.\.\.9+ is outside"),
        ({"sources": SOURCES.replace("8", "8.5")}, "line 2: '.' is not in this task"),
        ({"sources": SOURCES.replace("8", "8 " * 99)}, "line 2: the text has 107 tokens"),
        ({"sources": "2" * 2_000_000}, "line 1: longer than the limit"),
        ({"sources": SOURCES.encode("utf-16")}, "train_x.txt is not UTF-8"),
        ({"targets": TARGETS.replace("6", "7")}, "y.txt, line 3: the target is not a true"),
        ({"names": ["train_x.txt"]}, "train_y.txt is missing"),
        ({"names": ["x.txt", "y.txt"]}, "has no train_x.txt"),
        ({"sources": "", "targets": ""}, "has no train pairs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_folder_gets_a_message_with_the_cause(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read(folder(tmp_path, **files))


def test_pairs_in_memory_work_like_files():
    pairs = list(zip(SOURCES.splitlines(), TARGETS.splitlines(), strict=True))
    assert read(pairs) == read({"test": pairs}, "test") == (*map(list, zip(*pairs, strict=True)),)
    for data in (7, ["ab"], [("2 == 2",)], {"dev": pairs}):
        with pytest.raises(InputError):
            read(data)


def test_the_setting_grows_to_fit_train_and_never_to_fit_test():
    large = [("250 + 2 + 2 + 2 + 2 == 258",) * 2]
    grown = load_task("AEC-v0", data=large).arguments
    assert (grown["integer_size"], grown["num_integers"], grown["max_length"]) == (257, 6, 15)
    with pytest.raises(InputError, match="test pairs, line 1: 250 is outside"):
        gym.make("AEC-v0", data={"train": [("2 == 2",) * 2], "test": large})


def test_a_missing_validation_split_comes_out_of_train_by_target():
    pairs = [(f"( {n - 2} + 2 ) == {n}", f"{n} == {n}") for n in range(4, 54)]
    pairs += [(target, target) for _, target in pairs]
    train, val = read(pairs)[1], read(pairs, "val")[1]
    assert (len(train), len(val)) == (90, 10)
    assert not set(train) & set(val)
    assert len(load_task("AES-v0", data=pairs).published("train")) == 100
