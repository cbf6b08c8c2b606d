"""`train`: making a run."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from textedit_agents.cli import options
from textedit_agents.recipes import ALGORITHMS, LOSSES, ROLLOUTS
from textedit_agents.settings import DEFAULT_MINUTES, FRESH_MINUTES, Settings
from textedit_gym.tasks import TASKS

_AGENTS = """tagger, linker, pointer or splicer; the papers' end2end, tagging, recurrence, ar,
ar-star, nar, d2, rnn, cnn, transformer or dynamic-conv; with --encoder, the ablations linear,
decoder0 or shared-d2.  [default: tagger on TextEdit-v0, linker where a target is written from
nothing, else pointer]"""

_ALGORITHM = """grpo is a group-relative policy gradient, and ppo is Stable-Baselines3's.
[default: clone, or grpo with --init, --reward or --curriculum]"""
_REWARD = """success, exact_match, shaping, edit_cost or verifier, or a sum such as
'success + 0.1 * shaping'.  [default: success]"""

_MINUTES = f"{DEFAULT_MINUTES:g}, or {FRESH_MINUTES:g} with --fresh"
_RECIPE = "--loss, --rollouts, --noise and --slot-weights default to the preset's recipe."


@click.command(epilog=f"{options.ENVIRONMENTS} {_RECIPE}")
@click.option("--out", type=options.PATH, required=True, help="The run's folder.")
@click.option("--agent", default=Settings.agent, show_default=False, help=_AGENTS)
@click.option("--pretrained", metavar="NAME", help="A Hugging Face encoder, or its folder.")
@click.option("--preset", default=Settings.preset, help="laptop; for the paper's agents, or paper.")
@click.option("--minutes", type=float, help=f"The time budget.  [default: {_MINUTES}]")
@click.option("--epochs", type=int, help="An epoch budget instead, which repeats exactly.")
@click.option("--augment/--no-augment", default=Settings.augment, help="Trajectory augmentation.")
@click.option("--loss", type=click.Choice(LOSSES), help="Fit one action, or all optimal ones.")
@click.option("--rollouts", type=click.Choice(ROLLOUTS), help="Train where the agent's moves lead.")
@click.option("--no-noise", is_flag=True, help="No new token noise on AEC's train targets.")
@click.option("--slot-weights/--no-slot-weights", default=None, help="Weigh slots by their errors.")
@click.option("--slot-order", metavar="SLOTS", help="Such as token,left,right.")
@click.option("--encoder", type=options.PATH, metavar="RUN", help="Take its encoder, frozen.")
@click.option("--init", type=options.PATH, metavar="RUN", help="Start from its agent, on its ENV.")
@click.option("--algorithm", type=click.Choice(ALGORITHMS, case_sensitive=False), help=_ALGORITHM)
@click.option("--reward", metavar="SUM", help=_REWARD)
@click.option("--curriculum", is_flag=True, help="Start near the target, and move away.")
@click.option(
    "--staged", is_flag=True, help="Prior knowledge first, and link samples from half way."
)
@click.option("--learning-rate", type=float, help="The highest, in place of the recipe's.")
@options.fresh
@options.seed
@options.device
@click.option("--quiet", is_flag=True, help="Show no progress bar.")
@options.optional_environment
def train(out: Path, device: str, quiet: bool, no_noise: bool, **given: Any) -> None:
    """Clone the expert into a new run, or train one on a reward.

    If training is stopped, the same command goes on from its last checkpoint.
    """
    kinds = given["noise"]
    if given["env"] is None and kinds and kinds.lower() in map(str.lower, TASKS):
        given["env"], kinds = options.known_environment(kinds), ""  # a bare --noise stood before it
    if given["env"] is None:
        given["env"] = _environment_of(given["init"])
    given["noise"] = False if no_noise else True if kinds == "" else None
    chosen = {
        field.name: given.pop(field.name) for field in fields(Settings) if field.name in given
    }
    settings = Settings(arguments=given | {"noise": kinds or None}, **chosen)

    from textedit_agents.training.loop import best_entry, success_of

    if settings.algorithm == "clone":
        from textedit_agents.training.cloning import train
    else:
        from textedit_agents.training.reinforcement import train

    log = train(settings, out, device, quiet).log
    best = best_entry(log)
    name, share = success_of(best)
    start = f", from {success_of(log[0])[1]:.2%}" if settings.init else ""
    click.echo(f"{out}: validation {name} {share:.2%}, at epoch {best['epoch']:.1f}{start}")
    if best.get("write_threshold") == 1:
        advice = "give it more pairs or time, or a --pretrained encoder"
        click.echo(f"its edits did not help there, so it will make none; {advice}", err=True)


def _environment_of(run: Path | None) -> str:
    if run is None:
        raise click.UsageError(f"Missing argument 'ENV'. {options.ENVIRONMENTS}")

    from textedit_agents.manifest import Manifest

    return Manifest.read(run).settings.env
