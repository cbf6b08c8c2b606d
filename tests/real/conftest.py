from random import Random

import pytest

from textedit_agents.settings import Settings
from textedit_agents.training.cloning import train

NOUNS = ["cat", "dog", "bird", "house", "tree", "river", "Oslo", "café", "song", "road"]


def _sentence(random):
    a, b, c, d = random.choices(NOUNS, k=4)
    return f"teh {a} and um {b} but {c} {d} now", f"the {a} and {b}, but {c} {d} now."


@pytest.fixture(scope="session")
def sentences():
    """Pairs that need a substitution, a deletion and two insertions, in lines of 1 to 3."""
    random = Random(0)
    lines = ([_sentence(random) for _ in range(random.randint(1, 3))] for _ in range(400))
    return [tuple(map(" ".join, zip(*line, strict=True))) for line in lines]


@pytest.fixture(scope="session")
def pairs_file(sentences, tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "pairs.tsv"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in sentences), "utf-8")
    return path


@pytest.fixture(scope="session")
def tagger_run(pairs_file, tmp_path_factory):
    """A run that has learnt those pairs. Do not write to it."""
    settings = Settings("TextEdit-v0", {"data": pairs_file}, epochs=8)
    return train(settings, tmp_path_factory.mktemp("tagger"), quiet=True)
