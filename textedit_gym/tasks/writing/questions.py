"""What the tasks that are built from a file of text2sql-data share."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from textedit_gym.data.text2sql import Question, find_file, read_questions
from textedit_gym.tasks.writing.task import Writing
from textedit_gym.text.files import Data


class Answering(Writing):
    goal = "Write the SQL query that answers the question."
    file: ClassVar[str]

    def __init__(self, data: Data | None = None, **shared: Any) -> None:
        self._data = data
        super().__init__(**shared)

    @cached_property
    def path(self) -> Path:
        return find_file(self.file, self._data)

    @cached_property
    def questions(self) -> list[Question]:
        return read_questions(self.path)
