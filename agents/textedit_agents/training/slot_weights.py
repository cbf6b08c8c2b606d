"""The paper's weights on the slots' losses."""

import numpy as np

from textedit_agents.models import Agent
from textedit_agents.training.examples import Epoch

_SAMPLE = 4096


def slot_weights(agent: Agent, epoch: Epoch) -> list[float]:
    """Each slot's share of the errors on the end of this epoch, scaled so that their mean is 1."""
    sample = epoch.examples.take(np.concatenate(epoch.batches)[-_SAMPLE:])
    guesses = agent.predict(sample.states, 1)[0][:, 0]
    errors = 1 + (guesses != sample.labels).sum(axis=0)  # so that no slot is left out altogether
    return [*map(float, errors / errors.mean())]
