"""A folder of splits: which of its files belong to which, going by their names."""

import re
from collections import defaultdict
from pathlib import Path

from textedit_gym.data.columns import is_usual
from textedit_gym.errors import InputError

SPLIT_OF = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "dev": "val",
    "test": "test",
    "testing": "test",
}
_SPLIT = re.compile(rf"(?<![a-z])({'|'.join(SPLIT_OF)})(?![a-z])\d*[a-z]*")
_WHOLE = (".tsv", ".csv", ".jsonl", ".ndjson", ".json", ".m2")


def split_files(folder: Path) -> dict[str, dict[str, Path]]:
    """Each split's files, by what their names have after the split: `dev.ref0` is a `ref0`."""
    sets: defaultdict[str, dict[str, dict[str, Path]]] = defaultdict(dict)
    for path in sorted(folder.iterdir()):
        name = path.name.lower().removesuffix(".txt")
        if path.is_file() and not name.startswith((".", "~")) and (found := _SPLIT.search(name)):
            title, role = name[: found.end()], name[found.end() :]
            if name.endswith(_WHOLE):
                title, role = name, ""
            elif not role and is_usual(name[: found.start()]):  # as in `x_train`
                title, role = name[found.start() :], name[: found.start()]
            sets[SPLIT_OF[found[1]]].setdefault(title, {})[role.strip("._- ")] = path
    if not sets:
        raise InputError(
            f"{folder} has no file with train, dev, val or test in its name; name the file itself"
        )
    return {split: _only(folder, split, found) for split, found in sets.items()}


def _only(folder: Path, split: str, sets: dict[str, dict[str, Path]]) -> dict[str, Path]:
    """Beside `test2011`, a `test2011asr` is a variant, which can be named by itself."""
    shortest = min(sets, key=len)
    variant = re.escape(shortest) + "[a-z]*"
    if len(sets) == 1 or (split != "train" and all(re.fullmatch(variant, title) for title in sets)):
        return sets[shortest]
    names = " and ".join(next(iter(files.values())).name for files in sets.values())
    raise InputError(f"{folder} has more than one {split} set: {names}; keep one")
