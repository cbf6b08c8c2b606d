"""The `textedit` command. Results go to standard output, and all else to standard error.

Commands import torch and Numba only when they run, so that help and mistakes answer at once.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

import click

from textedit_agents.cli import games, runs
from textedit_agents.cli.download import download
from textedit_agents.cli.play import play
from textedit_agents.cli.train import train
from textedit_gym.errors import InputError


@click.group(
    commands=[play, games.pairs, games.demos, train, runs.evaluate, runs.edit, download],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="textedit_gym")
@click.option(
    "--plugin",
    "plugins",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="A Python file to run first, which registers your own tasks or rewards.",
)
def textedit(plugins: Sequence[Path]) -> None:
    """Text editing as a game: play it, export its data, and train agents to edit for you."""
    for path in plugins:
        _run_plugin(path.resolve())


def _run_plugin(path: Path) -> None:
    sys.path.append(str(path.parent))  # as a script may, it can import the files beside it
    loader = SourceFileLoader(f"textedit_plugin_{path.stem}", str(path))
    sys.modules[loader.name] = module = ModuleType(loader.name)
    module.__file__ = str(path)
    loader.exec_module(module)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return textedit.main(arguments, "textedit", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except click.Abort:
        return _fail("interrupted", 130)
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("out of memory; try fewer pairs or shorter texts")


def _fail(message: str, status: int = 1) -> int:
    print("textedit:", *message.split(), file=sys.stderr)
    return status
