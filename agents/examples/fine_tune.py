"""Clone, and then learn from a reward with no targets: `python fine_tune.py FOLDER [MINUTES]`."""

import sys
from pathlib import Path

from textedit_agents.settings import Settings
from textedit_agents.training import cloning, reinforcement

folder = Path(sys.argv[1])
minutes = float(sys.argv[2]) if len(sys.argv) > 2 else 2.0

cloned = cloning.train(Settings("AOR-v0", minutes=minutes), folder / "cloned")
tuning = Settings("AOR-v0", init=cloned.folder, reward="verifier", fresh=True, minutes=minutes)
tuned = reinforcement.train(tuning, folder / "tuned")
for run in (cloned, tuned):
    print(
        f"{run.folder}: {run.score(run.pairs('test'))['equation_accuracy']:.1%} on the test split"
    )
