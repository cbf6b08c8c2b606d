"""The files of a run, and `run.json`, which says what the run is."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from textedit_agents.models import AGENTS, Agent
from textedit_agents.presets import choose_preset
from textedit_agents.recipes import Recipe
from textedit_agents.settings import Settings
from textedit_gym.atomic import replacing
from textedit_gym.data.reading import paths_in, stored_paths
from textedit_gym.errors import InputError, one_of
from textedit_gym.tasks.task import Task

FORMAT = 5
MANIFEST, MODEL, CHECKPOINT = "run.json", "model.safetensors", "checkpoint.safetensors"
LOG, CURVE, EVENTS = "log.jsonl", "curve.png", "tensorboard"
ADDITIONS = ("extra", "dictionary")  # the arguments that name data for training only


@dataclass(frozen=True)
class Manifest:
    """What `run.json` holds. Defaults are written out, so that a later one changes no run."""

    settings: Settings
    sizes: dict[str, Any]
    recipe: Recipe
    vocabulary: list[str]
    data: str  # "generated", "memory", or "folder" for any files
    fingerprint: str  # of the pairs
    finished: bool = False
    encoder_digest: str | None = None  # of the weights that a frozen encoder came from
    init_digest: str | None = None  # of the weights that training began with

    @classmethod
    def describe(cls, settings: Settings, task: Task) -> "Manifest":
        preset = choose_preset(settings, task)
        data, arguments = settings.arguments.get("data"), dict(task.arguments)
        kind = "generated" if data is None else "memory"
        for name in ("data", *ADDITIONS):
            if paths := stored_paths(settings.arguments.get(name), task.has_noise):
                arguments[name] = paths
        kind = "folder" if "data" in arguments else kind
        pretrained = settings.pretrained
        if pretrained is not None and (
            isinstance(pretrained, PathLike) or Path(pretrained).is_dir()
        ):
            settings = replace(settings, pretrained=_absolute(pretrained))
        encoder, init = (run and _absolute(run) for run in (settings.encoder, settings.init))
        settings = replace(settings, arguments=arguments, encoder=encoder, init=init)
        return cls(settings, *preset, list(task.game.vocabulary.tokens), kind, task.fingerprint())

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            problem = f"has no {MANIFEST}" if folder.exists() else "does not exist"
            raise InputError(f"{folder} {problem}; a run is a folder made by `textedit train`")
        with reading(path):
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) > FORMAT:
                raise InputError(f"{folder} has run format {version}; upgrade textedit_gym")
            parts = {
                "settings": Settings(**fields["settings"]),
                "recipe": Recipe(**fields["recipe"]),
            }
            return cls(**fields | parts)

    def write(self, folder: Path) -> None:
        with replacing(folder / MANIFEST) as file:
            file.write(json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode() + b"\n")

    def check_data(self, folder: Path) -> None:
        """Refuse to go on unless the pairs of the run in this folder can be found again."""
        data = self.settings.arguments.get("data")
        if self.data == "memory":
            raise InputError(f"{folder} was trained on pairs in memory; give them as data")
        for path in paths_in(data):
            if not path.exists():
                raise InputError(
                    f"the run's data is no longer at {path}; name its place with --data"
                )

    def check_donor(self, folder: str | PathLike[str], taker: "Manifest") -> None:
        """Refuse to give the weights of the run in this folder to a run that they would spoil."""
        if not self.finished:
            raise InputError(f"{folder} has not finished training; run its `train` command again")
        if (self.fingerprint, self.vocabulary) != (taker.fingerprint, taker.vocabulary):
            raise InputError(
                f"{folder} was trained with other pairs, and may have seen held-out ones"
            )

    def build_agent(self, task: Task) -> Agent:
        if list(task.game.vocabulary.tokens) != self.vocabulary:
            raise InputError("the run's vocabulary is not that of its settings")
        agent = AGENTS[one_of("agent", self.settings.agent, AGENTS)](task.game, **self.sizes)
        agent.prefers_bfloat16 = self.recipe.bfloat16
        return agent


def _absolute(path: str | PathLike[str]) -> str:
    return str(Path(path).expanduser().resolve())


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report whatever is wrong with one of a run's files as one line."""
    try:
        yield
    except InputError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        SafetensorError,
    ) as error:
        raise InputError(f"{path} is damaged, or is not from a textedit run") from error
