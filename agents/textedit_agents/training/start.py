"""What a run starts from: its settings alone, or those and the weights of the run in `init`."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from textedit_agents.manifest import ADDITIONS, Manifest
from textedit_agents.models import AGENTS, Agent
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_gym.errors import InputError
from textedit_gym.tasks import load_task
from textedit_gym.tasks.task import Task

_CHANGEABLE = (
    "data",
    "num_pairs",
    *ADDITIONS,
    "metric",
    "max_steps",
)  # the weights do not depend on these


def describe_run(settings: Settings) -> tuple[Manifest, Task]:
    if settings.init is None:
        task = load_task(settings.env, **settings.arguments)
        return Manifest.describe(settings, task), task
    folder = Path(settings.init).expanduser()
    start = Manifest.read(folder)
    settings = _inherited(settings, start, folder)
    task = load_task(settings.env, **settings.arguments)
    manifest = Manifest.describe(settings, task)
    start.check_donor(folder, manifest)
    sizes = AGENTS[settings.agent].grown(start.sizes) if settings.fresh else start.sizes
    return replace(manifest, sizes=sizes), task


def take_weights(agent: Agent, folder: str | PathLike[str]) -> str:
    """Make the agent play as that run's does. Return a digest of the run's weights."""
    start = Run(folder)
    agent.load_state_dict(start.agent.state_dict())
    return start.digest()


def _inherited(settings: Settings, start: Manifest, folder: Path) -> Settings:
    theirs = start.settings
    given = {name: value for name, value in settings.arguments.items() if value is not None}
    asked = {name: value for name, value in given.items() if name not in _CHANGEABLE}
    usual = Settings(settings.env)
    asked |= {"env": settings.env} | {
        name: value
        for name in ("agent", "preset", "slot_order", "pretrained")
        if (value := getattr(settings, name)) != getattr(usual, name)
    }
    for name, value in asked.items():
        if value != (found := theirs.arguments.get(name, getattr(theirs, name, None))):
            raise InputError(f"{folder} has {name} {found}, so it cannot go on with {value}")
    if "data" not in given:
        start.check_data(folder)
    elif start.data == "generated":
        given["num_pairs"] = None
    return replace(
        settings,
        arguments=theirs.arguments | given,
        agent=theirs.agent,
        preset=theirs.preset,
        slot_order=theirs.slot_order,
        pretrained=theirs.pretrained,
    )
