"""A run: a folder with a trained agent and all that is needed to use it. Nothing in it is pickled.

| run.json               | the format version, settings, model sizes and vocabulary    |
| model.safetensors      | the weights that scored best on validation                  |
| log.jsonl, curve.png   | one line for each validation, and their plot                |
| tensorboard/           | the same, and figures of each second of training            |
| checkpoint.safetensors | where training goes on from; only there until it has ended  |
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from safetensors.torch import load_file

from textedit_agents.devices import find_device
from textedit_agents.editing import edit_texts, evaluate, trace_texts
from textedit_agents.manifest import ADDITIONS, LOG, MANIFEST, MODEL, Manifest, reading
from textedit_agents.migrations import load_weights
from textedit_agents.models import Agent
from textedit_agents.models.text.tagger import Tagger
from textedit_agents.playing import edit_all, trace_all
from textedit_agents.writing import trace_written, write_texts
from textedit_gym.data import links
from textedit_gym.data.records import UNSPLIT
from textedit_gym.errors import InputError
from textedit_gym.scores.report import unedited_scores
from textedit_gym.tasks import TEXT_EDIT, WRITING, load_task
from textedit_gym.tasks.real.lexicon import TextPairs
from textedit_gym.tasks.task import Task
from textedit_gym.text.files import Data
from textedit_gym.text.texts import Pairs, Texts


class Run:
    """A trained agent, loaded from its folder.

    For a tagger, `threshold` overrules the one that validation chose, and `edits_per_call` limits
    the edits that one reading of a text may make.
    """

    def __init__(
        self,
        folder: str | PathLike[str],
        device: str = "cpu",
        threshold: float | None = None,
        edits_per_call: int | None = None,
    ) -> None:
        self.folder = Path(folder)
        self.manifest = Manifest.read(self.folder)
        with reading(self.folder / MANIFEST):
            self._without_data = self._task(None)
            self.agent = self.manifest.build_agent(self._without_data)
        if not (self.folder / MODEL).is_file():
            raise InputError(f"{self.folder} has no {MODEL} yet; run its `train` command again")
        with reading(self.folder / MODEL):
            load_weights(self.agent, load_file(self.folder / MODEL))
        self.agent.to(find_device(device))
        if isinstance(self.agent, Tagger):
            self.agent.adjust(threshold, edits_per_call)
        elif (threshold, edits_per_call) != (None, None):
            raise InputError("only the tagger has a threshold, and several edits per call")

    @property
    def log(self) -> list[dict[str, Any]]:
        with reading(self.folder / LOG):
            return [json.loads(line) for line in (self.folder / LOG).read_bytes().splitlines()]

    def digest(self) -> str:
        return hashlib.sha256((self.folder / MODEL).read_bytes()).hexdigest()

    def task(self) -> Task:
        """The game and the pairs that the run was trained with, as an environment takes them."""
        arguments = self.manifest.settings.arguments
        return self._own_task(**{name: arguments.get(name) for name in ADDITIONS})

    def edit(
        self, texts: Iterable[str], search: int = 1, contexts: Iterable[str] | None = None
    ) -> list[str]:
        """One edited text for each; an empty one stays empty. `search` is a beam's width."""
        texts, contexts = self._checked(texts, contexts)
        if self.agent.game.writes:
            return write_texts(self.agent, texts, search)
        if self.agent.game.tokenizer is not None:
            return edit_texts(self.agent, texts, contexts, search)
        agent, filled, pairs = self._encode(texts)
        outputs = edit_all(agent, pairs, search)
        return [next(outputs) if is_filled else "" for is_filled in filled]

    def trace(
        self, texts: Iterable[str], search: int = 1, contexts: Iterable[str] | None = None
    ) -> list[tuple[list[str], str]]:
        """For each text, its states with each edit highlighted, and then what `edit` gives."""
        texts, contexts = self._checked(texts, contexts)
        if self.agent.game.writes:
            return trace_written(self.agent, texts, search)
        if self.agent.game.tokenizer is not None:
            return trace_texts(self.agent, texts, contexts, search)
        agent, filled, pairs = self._encode(texts)
        traces = trace_all(agent, pairs, search)
        return [next(traces) if is_filled else ([], "") for is_filled in filled]

    def pairs(self, split: str = "test", data: Data | None = None, **columns: Any) -> Pairs:
        """A split of the pairs that the run was trained with, or of `data`."""
        return self.exam(split, data, **columns).pairs

    def exam(self, split: str = "test", data: Data | None = None, **columns: Any) -> "Exam":
        """`pairs`, with more about them. Other real text that has no splits counts whole."""
        task = self._own_task() if data is None else self._other_task(data, **columns)
        own = data is None or self._is_own(task)
        if own or task.game.tokenizer is None:
            pairs = task.pairs(split)
        elif (whole := task.unsplit()) is not None:
            pairs, split = whole, UNSPLIT
        else:
            pairs = task.published(split)
        self._check_context(task.game.takes_contexts)
        writable = self.agent.candidates if isinstance(self.agent, Tagger) else None
        return Exam(pairs, split, own, task.unreachable(pairs, writable))

    def score(self, pairs: Pairs, search: int = 1, name: str | None = None) -> dict[str, float]:
        """On real text, `name` is a score to give in place of the run's own, such as `gleu`."""
        return evaluate(self.agent, pairs, search, name)

    def score_unedited(self, pairs: Pairs, name: str | None = None) -> dict[str, float]:
        """The same scores for the sources as they are; none, unless they are real text."""
        game = self.agent.game
        if not isinstance(pairs, TextPairs) or game.tokenizer is None or game.writes:
            return {}
        return unedited_scores(pairs.records, game.tokenizer, name or game.success_name)

    def _check_context(self, given: bool) -> None:
        if given != self.agent.game.takes_contexts:
            had = "without contexts" if given else "with a context for each text"
            raise InputError(f"{self.folder} was trained {had}")

    def _checked(
        self, texts: Iterable[str], contexts: Iterable[str] | None
    ) -> tuple[list[str], list[str]]:
        if isinstance(texts, str) or isinstance(contexts, str):
            raise InputError("give a list of texts, not a single text")
        self._check_context(contexts is not None)
        texts = list(texts)
        contexts = [""] * len(texts) if contexts is None else list(contexts)
        if len(contexts) != len(texts):
            raise InputError(f"there are {len(texts):,} texts, but {len(contexts):,} contexts")
        for text in texts + contexts:
            if not isinstance(text, str):
                raise InputError(f"a text must be a string, not {type(text).__name__}")
        return texts, contexts

    def _encode(self, texts: list[str]) -> tuple[Agent, list[bool], Pairs]:
        agent = self.agent.forked()
        ids = [agent.game.encode(text) for text in texts]
        return agent, [*map(bool, ids)], Pairs.unanswered(Texts.pack([*filter(None, ids)]))

    def _is_own(self, task: Task) -> bool:
        return self.manifest.fingerprint.startswith(task.fingerprint())  # extra pairs come last

    def _own_task(self, **additions: Any) -> Task:
        self.manifest.check_data(self.folder)
        arguments = self.manifest.settings.arguments
        lengths: dict[str, Any] = {
            name: arguments.get(name) for name in ("max_length", "context_length")
        }
        task = self._without_data  # the agent's own, so that the ids of unseen tokens agree
        if (data := arguments.get("data")) is not None:
            task = self._task(data, **additions, **lengths)
        if not self._is_own(task):
            raise InputError(
                f"the pairs have changed since {self.folder} was trained; "
                "to score other pairs, name them with --data"
            )
        return task

    def _other_task(self, data: Data, **columns: Any) -> Task:
        """The run's links are for its own pairs. Other pairs count as they are."""
        if self.manifest.settings.arguments.get("linking") is not None:
            with suppress(InputError):
                if self._is_own(task := self._task(data, **columns)):
                    return task
        return self._task(data, links.ARGUMENTS, **columns)

    def _task(self, data: Data | None, unset: Sequence[str] = (), **changes: Any) -> Task:
        settings = self.manifest.settings
        arguments = settings.arguments | {"data": data} | dict.fromkeys([*ADDITIONS, *unset])
        if data is not None:
            arguments["num_pairs"] = None
        if settings.env in (TEXT_EDIT, *WRITING):
            arguments["vocabulary"] = self.manifest.vocabulary
            if data is not None:  # longer texts are edited in pieces, or scored as they come out
                arguments |= {"max_length": None, "context_length": None}
            elif settings.env == TEXT_EDIT:  # there is nothing to link
                arguments |= dict.fromkeys(links.ARGUMENTS)
        given = {name: value for name, value in changes.items() if value is not None}
        return load_task(settings.env, **arguments | given)


class Exam(NamedTuple):
    pairs: Pairs
    split: str
    own: bool  # whether they are from the data that the run was trained with
    unreachable: int  # how many need a token that the agent cannot write
