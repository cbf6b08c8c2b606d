"""The files of text2sql-data: queries, and the questions that ask for each, with variables."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from textedit_gym.data import downloads
from textedit_gym.data.reading import paths_in
from textedit_gym.errors import InputError
from textedit_gym.text.files import Data, lines_of

_LITERAL = re.compile(r'("%?)([^"]*?)(%?")')
_VARIABLE = re.compile(r"\b[a-z_]+\d\b")
_QUOTED_VARIABLE = re.compile(rf'(?:"%? )?({_VARIABLE.pattern})(?: %?")?')


class Question(NamedTuple):
    text: str  # with variables, such as `state_name0`
    query: str  # with the same ones; quotes stand apart, so that what they hold can be copied
    values: dict[str, str]  # of the variables that the text has
    split: str

    def asked(self, values: Mapping[str, str]) -> str:
        return _filled(self.text, values)

    def answered(self) -> str:
        return _filled(self.query, self.values)

    def typed(self, names: Mapping[str, str]) -> str:
        """The query with each variable's kind in its place, in capitals or as `names` has it."""
        return _QUOTED_VARIABLE.sub(
            lambda found: names.get(kind := kind_of(found[1]), kind.upper()), self.query
        )


def kind_of(variable: str) -> str:
    return variable[:-1]


def find_file(name: str, data: Data | None) -> Path:
    """`data` is the file or its folder. Without it, the file is downloaded, once."""
    if data is None:
        try:
            cache = user_cache_path("textedit_gym")
            return downloads.download("text2sql", cache, downloads.ORIGIN) / name
        except InputError as error:
            raise InputError(f"{error}; or name the folder that has {name} as data") from None
    if len(paths := paths_in(data)) != 1:
        raise InputError(f"data must be {name} or its folder; Translation-v0 takes other pairs")
    path = paths[0] / name if paths[0].is_dir() else paths[0]
    if not path.is_file():
        raise InputError(f"{path} does not exist; `textedit download text2sql` fetches it")
    return path


def read_questions(path: Path) -> list[Question]:
    """Of equivalent queries, the first counts. A variable that only a query has is filled in."""
    text, questions = "\n".join(line.text for line in lines_of(path)), []
    try:
        for entry in json.loads(text):
            defaults = {variable["name"]: variable["example"] for variable in entry["variables"]}
            query = _LITERAL.sub(r"\1 \2 \3", entry["sql"][0])
            for sentence in entry["sentences"]:
                values = {name: v.strip() for name, v in sentence["variables"].items() if v}
                rest = {name: value for name, value in defaults.items() if name not in values}
                split = str(sentence["question-split"])
                wording = _filled(sentence["text"], rest)
                questions.append(Question(wording, _filled(query, rest), values, split))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        questions = []
    if not questions:
        raise InputError(f"{path} is not a file of text2sql-data; Translation-v0 takes other pairs")
    return questions


def _filled(template: str, values: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda found: values.get(found[0], found[0]), template)
