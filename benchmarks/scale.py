"""Time TextEdit-v0 on large generated files: `python -m benchmarks.scale`. Linux only.

Each row is a process of its own, whose time includes its start and whose memory is its peak.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import numpy as np

from textedit_gym.demos import augment, demonstrate
from textedit_gym.tasks import load_task

_WORDS = 200_000
_LOAD = """
import sys
from textedit_gym.demos import demonstrate
from textedit_gym.tasks import load_task
task = load_task("TextEdit-v0", data=sys.argv[1], vocabulary_size=250_000)
made = [demonstrate(task.game, pairs) for pairs in task.splits.values()]
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(sum(part.num_trajectories for part in made), peak.split()[1])
"""


def write_pairs(path: Path, count: int, longest: int) -> None:
    """Sentences of 5 to 35 words from a Zipf law, of which the source loses or changes one in 7.

    The first has `longest` words.
    """
    random = np.random.default_rng(count)
    letters = random.choice([*"abcdefghijklmnopqrstuvwxyz"], (_WORDS, 12))
    words = ["".join(row[: 2 + int(np.log(rank + 1) * 0.7)]) for rank, row in enumerate(letters)]
    words = [word + "," * (rank % 12 == 5) for rank, word in enumerate(words)]
    with path.open("w", encoding="utf-8") as file:
        for index in range(count):
            length = int(random.integers(5, 36)) if index else longest
            ranks, slips = (_WORDS ** random.random((2, length))).astype(int).tolist()
            kinds = random.integers(14, size=length).tolist()
            source = (
                words[s if k == 0 else r]
                for r, s, k in zip(ranks, slips, kinds, strict=True)
                if k != 1
            )
            file.write(f"{' '.join(source)}\t{' '.join(words[rank] for rank in ranks)}.\n")


def long_pair() -> float:
    """Seconds for the expert's trajectory, TA, and the trajectories of TA."""
    random = np.random.default_rng(0)
    target = [f"w{word}" for word in random.integers(5000, size=2000)]
    source = [f"x{i}" if i % 4 == 0 else word for i, word in enumerate(target)]
    task = load_task("TextEdit-v0", data=[(" ".join(source), " ".join(target)), ("a b", "b a c")])
    game, pairs = task.game, task.pairs("train")
    demonstrate(game, augment(game, pairs.take(slice(1, 2))))  # loads the kernels
    began, pair = time.perf_counter(), pairs.take(slice(1))
    assert len(demonstrate(game, pair).actions) == 501
    assert demonstrate(game, augment(game, pair)).num_trajectories == 65
    return time.perf_counter() - began


@click.command(help=__doc__)
def main() -> None:
    seconds = long_pair()
    click.echo("| Pairs | Longest, in words | File, MB | Trajectories | Seconds | Memory, MB |")
    click.echo("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pairs.tsv"
        for count, longest in [(1000, 35), (100_000, 35), (1_000_000, 35), (1_000_000, 3000)]:
            write_pairs(path, count, longest)
            began = time.perf_counter()
            made, peak = map(
                int, subprocess.check_output([sys.executable, "-c", _LOAD, path]).split()
            )
            cost = f"{time.perf_counter() - began:.1f} | {peak * 1024 // 10**6:,}"
            size = path.stat().st_size / 10**6
            click.echo(f"| {count:,} | {longest:,} | {size:.1f} | {made:,} | {cost} |")
    click.echo(f"\nA pair of 2,000 tokens and 500 edits, through TG, TA and TG: {seconds:.2f} s")


if __name__ == "__main__":
    main()
