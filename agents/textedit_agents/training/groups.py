"""A group-relative policy gradient: play each source several times, and favour its better tries.

It needs no critic, since the group is the baseline. A group whose tries all earn the same teaches
nothing and costs no gradient, so training goes to the sources that the agent gets wrong at times.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from textedit_agents.manifest import Manifest
from textedit_agents.models import Agent
from textedit_agents.models.agent import CHUNK
from textedit_agents.rows import row_keys
from textedit_agents.training.learner import Progress
from textedit_agents.training.optimizer import Optimizer
from textedit_agents.training.rewarded import RewardLearner
from textedit_gym.arrays import Floats, Ints
from textedit_gym.envs.parts import build_engine
from textedit_gym.game.board import ENDED
from textedit_gym.game.engine import Engine
from textedit_gym.game.streams import independent_streams
from textedit_gym.tasks.task import Task

_MOST_TOKENS = 2**25  # in the states of one step, should every try run to its end
_TIE = 1e-9  # sums of the same rewards in another order may differ by this much


class Moves(NamedTuple):
    tries: Ints  # which try made each
    states: Ints
    labels: Ints


class GroupRelative(RewardLearner):
    def __init__(self, manifest: Manifest, task: Task, agent: Agent) -> None:
        super().__init__(manifest, task, agent)
        self._size, rules = self.recipe.options["group_size"], task.game.rules
        tokens = self._size * min(rules.max_steps, 2 * rules.max_length) * rules.observation_length
        sources = max(1, min(self.recipe.options["sources"], _MOST_TOKENS // tokens))
        self._dealt = build_engine(task, "train", self.settings.fresh, self.curriculum, sources)
        self.optimizer = Optimizer(agent, self.recipe)

    def step(self, progress: Progress, learning_rate: float) -> dict[str, float]:
        seed, board = (self.settings.seed, progress.steps), self._dealt.board
        board.streams[:] = independent_streams(len(board.streams), *seed)
        self._dealt.reset(slice(None))
        self.agent.steady()
        sources = np.arange(len(board.streams))
        moves, returns, outcomes = self._play(self._dealt.take(sources.repeat(self._size)))
        board.outcome[:] = outcomes[:: self._size]  # for the curriculum
        gains = advantages(returns.reshape(-1, self._size))
        self._learn(moves, gains.ravel()[moves.tries], learning_rate, np.random.default_rng(seed))
        figures = self.count(progress, len(sources), len(returns), len(moves.tries), returns.sum())
        return figures | {"useful_groups": float(gains.any(axis=1).mean())}

    def _play(self, engine: Engine) -> tuple[Moves, Floats, Ints]:
        """Every move of every try, and each try's return and outcome."""
        tries = np.arange(len(engine.board.length))
        returns, outcomes, made = np.zeros(len(tries)), np.zeros_like(tries), []
        while len(tries):
            states, seen = engine.observe(), self.reward.look(engine.board)
            made.append(Moves(tries, states, self._draw(states)))
            union = engine.apply(self.agent.splices(states, made[-1].labels))
            returns[tries] += self.reward.pay(engine.board, seen, union)
            outcomes[tries] = engine.board.outcome
            going = np.flatnonzero(engine.board.outcome & ENDED == 0)
            engine, tries = engine.take(going), tries[going]
        return Moves(*map(np.concatenate, zip(*made, strict=True))), returns, outcomes

    def _draw(self, states: Ints) -> Ints:
        """The tries of a group pass through the same states, and each of those is read once."""
        distinct, owners = _distinct(states)
        parts = _split(owners, np.arange(len(distinct)) // CHUNK)
        with torch.no_grad(), self.agent.precision():
            drawn = [
                self.agent.choices(self._tensor(distinct[read])).draw(self._tensor(within))[0]
                for read, _, within in parts
            ]
        order = np.argsort(np.concatenate([rows for _, rows, _ in parts]))
        return torch.cat(drawn).cpu().numpy()[order]

    def _learn(
        self, moves: Moves, weights: Floats, learning_rate: float, random: np.random.Generator
    ) -> None:
        if not len(kept := np.flatnonzero(weights)):
            return
        distinct, owners = _distinct(moves.states[kept])
        batches = max(1, round(len(distinct) / self.recipe.batch_size))
        for read, rows, within in _split(owners, random.permutation(len(distinct)) % batches):
            labels = self._tensor(moves.labels[kept[rows]])
            with self.agent.precision():
                choices = self.agent.choices(self._tensor(distinct[read]))
                scores = choices.log_probabilities(self._tensor(within), labels)
            shares = (weights[kept[rows]] / weights[kept[rows]].sum()).astype(np.float32)
            self.optimizer.descend(-scores @ self._tensor(shares), learning_rate)

    def _tensor(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(self.agent.device)


def advantages(returns: Floats) -> Floats:
    """How far each try beat its group's mean, as shares of at most 1: [groups, tries].

    For a reward of 0 or 1, this is the gradient of the log of the chance to succeed, so a rare
    success counts most. Tries below the mean get 0: pushing them down as well has no limit, and
    can make a cloned agent collapse.
    """
    gains = returns - returns.mean(axis=1, keepdims=True)
    gains *= gains > _TIE * np.abs(returns).max(axis=1, keepdims=True)
    # A group whose tries differ by little, such as an edit's cost, must not count as much as one
    # with the batch's widest difference: among failures, that would teach giving up early.
    least = np.ptp(returns, axis=1).max() * (1 - 1 / returns.shape[1])
    totals = np.maximum(gains.sum(axis=1, keepdims=True), least)
    shares: Floats = gains / np.where(totals > 0, totals, 1)
    return shares


def _distinct(states: Ints) -> tuple[Ints, Ints]:
    _, first, owners = np.unique(row_keys(states), return_index=True, return_inverse=True)
    return states[first], owners


def _split(owners: Ints, parts: Ints) -> list[tuple[Ints, Ints, Ints]]:
    """Given each distinct state's part: the part's states, the rows that have one, and which."""
    found = []
    for part in range(parts.max() + 1):
        read, rows = np.flatnonzero(parts == part), np.flatnonzero(parts[owners] == part)
        found.append((read, rows, np.searchsorted(read, owners[rows])))
    return found
