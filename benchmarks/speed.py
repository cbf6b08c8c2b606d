"""Time the game beside its peers, on one core: `python benchmarks/speed.py [--data FOLDER]`.

Each figure is a median over rounds in which our code and the peer take turns.
"""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

import click
import gymnasium as gym
import numpy as np
from rapidfuzz.distance import Levenshtein

from textedit_gym.demos import augment, demonstrate
from textedit_gym.tasks import ARITHMETIC, load_task
from textedit_gym.tasks.task import Task

Job = Callable[[], object]
Timing = dict[str, float]

SINGLE_STEPS, VECTOR_STEPS, COPIES = 20_000, 200, 1024


def race(rounds: int, **jobs: Job) -> Timing:
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    return {name: median(times[1:]) for name, times in seconds.items()}  # the first warms up


def single_replay(env: Any, choose: Callable[[], Any]) -> Job:
    def play(actions: Any) -> None:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return replay(play, choose, SINGLE_STEPS)


def vector_replay(envs: Any, choose: Callable[[], Any]) -> Job:
    def play(actions: Any) -> None:
        envs.reset(seed=0)
        for batch in actions:
            envs.step(batch)

    return replay(play, choose, VECTOR_STEPS)


def replay(play: Callable[[Any], None], choose: Callable[[], Any], steps: int) -> Job:
    """Record the chosen actions once, so that choosing them is not timed."""
    recorded = []

    def record() -> Iterator[Any]:
        for _ in range(steps):
            recorded.append(choose())
            yield recorded[-1]

    play(record())
    return lambda: play(recorded)


def single_step(env_id: str, arguments: dict[str, Any], rounds: int) -> Timing:
    ours: Any = gym.make(env_id, **arguments)
    random = np.random.default_rng(0)
    return race(
        rounds,
        ours=single_replay(ours, ours.unwrapped.expert_action),
        peer=single_replay(gym.make("CartPole-v1"), lambda: int(random.integers(2))),
    )


def vector_step(env_id: str, arguments: dict[str, Any], rounds: int) -> Timing:
    ours: Any = gym.make_vec(env_id, COPIES, **arguments)
    peer = gym.make_vec("CartPole-v1", COPIES, vectorization_mode="vector_entry_point")
    random = np.random.default_rng(0)
    return race(
        rounds,
        ours=vector_replay(ours, ours.unwrapped.expert_actions),
        peer=vector_replay(peer, lambda: random.integers(2, size=COPIES)),
    )


def generation(task: Task, form: Callable[[list[int]], Any], rounds: int) -> Timing:
    """The peer gets the same pairs, already encoded: `form` is given each text's list of ids."""
    pairs = task.pairs("train")
    sides = (map(form, texts.lists()) for texts in (pairs.sources, pairs.targets))
    encoded = list(zip(*sides, strict=True))

    def peer() -> None:
        for source, target in encoded:
            Levenshtein.editops(source, target)

    return race(5 * rounds, ours=lambda: demonstrate(task.game, pairs), peer=peer)


def augmentation(task: Task, rounds: int) -> Timing:
    game, pairs = task.game, task.pairs("train")
    return race(rounds, ours=lambda: demonstrate(game, augment(game, pairs)))


def start_up(env_id: str, arguments: dict[str, Any], rounds: int) -> Timing:
    def first_step(name: str, keywords: dict[str, Any]) -> Job:
        program = (
            f"import gymnasium as gym; env = gym.make({name!r}, **{keywords!r}); "
            "env.reset(seed=0); env.step(env.action_space.sample())"
        )
        return lambda: subprocess.run([sys.executable, "-c", program], check=True)

    ours = first_step(f"textedit_gym:{env_id}", arguments)
    return race(rounds, ours=ours, peer=first_step("CartPole-v1", {}))


def describe(name: str, timing: Timing) -> str:
    if "peer" not in timing:
        return f"{timing['ours']:.3f} s"
    if name == "start-up":
        return f"{timing['ours'] / timing['peer']:.1f}x as long"
    return f"{timing['peer'] / timing['ours']:.1f}x"


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="Has aor/, aes/, aec/.")
@click.option("--integer-size", type=int, help="Generate another N than the paper's.")
@click.option("--num-integers", type=int, help="Another L.")
@click.option("--num-pairs", type=int, help="Another D.")
@click.option("--rounds", default=9, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), help="Keep the seconds in this JSON file.")
def main(data: Path | None, rounds: int, out: Path | None, **setting: int | None) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    results: dict[str, dict[str, Timing]] = {}
    for env_id in ARITHMETIC:
        arguments: dict[str, Any] = {key: value for key, value in setting.items() if value}
        if data:
            arguments["data"] = str(data / env_id[:3].lower())
        task = load_task(env_id, **arguments)
        timings = {
            "single step": single_step(env_id, arguments, rounds),
            "vector step": vector_step(env_id, arguments, rounds),
            "TG": generation(task, list, rounds),
            "TG, peer on characters": generation(task, lambda ids: "".join(map(chr, ids)), rounds),
            "TA": augmentation(task, rounds),
            "start-up": start_up(env_id, arguments, rounds),
        }
        for name, timing in timings.items():
            results.setdefault(name, {})[env_id] = timing
    click.echo(f"| | {' | '.join(ARITHMETIC)} |\n|{'---|' * (len(ARITHMETIC) + 1)}")
    for name, row in results.items():
        click.echo(f"| {name} | {' | '.join(describe(name, cell) for cell in row.values())} |")
    if out:
        versions = {name: version(name) for name in ("gymnasium", "numba", "numpy", "rapidfuzz")}
        versions["python"] = platform.python_version()
        out.write_text(json.dumps({"versions": versions, "seconds": results}, indent=1) + "\n")


if __name__ == "__main__":
    main()
