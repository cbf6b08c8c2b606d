"""The labelled states that an agent is cloned from, epoch by epoch."""

from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from textedit_agents.models import Agent
from textedit_agents.recipes import Recipe
from textedit_agents.rows import row_keys
from textedit_agents.settings import Settings
from textedit_agents.training import rollouts
from textedit_agents.training.labelled import Labelled
from textedit_gym.arrays import Ints
from textedit_gym.demos import augment
from textedit_gym.errors import InputError
from textedit_gym.tasks.task import Task
from textedit_gym.text.texts import Pairs, Texts

_LEARNERS = {"guided": (rollouts.likeliest_optimal, 0.8, 2), "dagger": (rollouts.greedy, 0.5, 4)}
"""The learner's policy, its share of the moves, and how many rounds of play an epoch trains on."""

_PAIRS = 8192
"""How many pairs are demonstrated at once: with TA, their repeated states take much memory."""

_OWN_SOURCES = 1 / 8
"""Under noise, this share of the pairs stays as it is, in case their errors are of another kind."""


class Epoch(NamedTuple):
    examples: Labelled
    batches: list[Ints]  # indices of states


class Examples:
    """An epoch depends on the seed, its number and `rounds`; a resumed run meets the same ones."""

    def __init__(self, task: Task, agent: Agent, settings: Settings, recipe: Recipe) -> None:
        self._task, self._agent, self._settings, self._recipe = task, agent, settings, recipe
        self.rounds: dict[int, Labelled] = {}  # the latest roll-outs, by their epoch
        length, training = task.game.rules.max_length, task.pairs("train")
        held_out = [row_keys(pairs.targets.padded(length)) for pairs in task.held_out]
        # A target that the train split has too is no secret.
        trained = row_keys(training.targets.padded(length))
        self._secrets = np.setdiff1d(np.concatenate([trained, *held_out]), trained)
        self.left_out = 0 if settings.fresh else _unteachable(task, agent, training)
        if self.left_out == len(training):
            raise InputError("no actions lead to any training target; try the general design")

    def epoch(self, number: int) -> Epoch:
        settings, recipe = self._settings, self._recipe
        if recipe.rollouts != "none":
            examples = self._aggregated(number)
        elif settings.fresh or recipe.noise:
            examples = self._demonstrated(self._pairs(number))
        else:
            examples = self._fixed
        order = np.random.default_rng((settings.seed, number)).permutation(len(examples))
        cuts = range(recipe.batch_size, len(order), recipe.batch_size)
        return Epoch(examples, np.split(order, cuts))

    @cached_property
    def _fixed(self) -> Labelled:
        return self._demonstrated(self._task.pairs("train"))

    def _pairs(self, number: int) -> Pairs:
        task, seed = self._task, (self._settings.seed, number)
        if self._settings.fresh:
            return task.fresh_like("train", *seed)
        pairs, length = task.pairs("train"), task.game.rules.max_length
        if not self._recipe.noise:
            return pairs
        own = np.random.default_rng((*seed, 1)).random((len(pairs), 1)) < _OWN_SOURCES
        noisy = task.noisy_sources(pairs.targets, *seed)
        sources = np.where(own, pairs.sources.padded(length), noisy.padded(length))
        return replace(pairs, sources=Texts.unpad(sources, np.count_nonzero(sources, axis=1)))

    def _demonstrated(self, pairs: Pairs) -> Labelled:
        parts = (pairs.take(slice(first, first + _PAIRS)) for first in range(0, len(pairs), _PAIRS))
        return Labelled.joined([self._discreet(self._distinct(part)) for part in parts])

    def _distinct(self, pairs: Pairs) -> Labelled:
        """Augmented trajectories soon run into each other, so each example is kept only once."""
        agent, loss = self._agent, self._recipe.loss
        if self._settings.augment:
            pairs = augment(self._task.game, pairs, seed=self._settings.seed)
        if loss == "expert":
            states, labels = agent.examples(pairs)
            _, kept = np.unique(row_keys(states, labels), return_index=True)
            return Labelled.single(states[kept].astype(np.int64), labels[kept])
        engine = rollouts.visit(agent, pairs, rollouts.expert)
        _, kept = np.unique(row_keys(engine.observe(), engine.board.target), return_index=True)
        return Labelled.by_expert(agent, engine.take(kept), loss)

    def _aggregated(self, number: int) -> Labelled:
        learner, share, remembered = _LEARNERS[self._recipe.rollouts]
        if number not in self.rounds:
            agent, random = self._agent, np.random.default_rng((self._settings.seed, number, 2))
            teacher: rollouts.Policy = rollouts.expert
            if self._settings.augment:
                teacher = partial(rollouts.any_optimal, random)
            share *= number > 0  # an untrained learner has nothing to add
            policy = partial(rollouts.mixed, teacher, partial(learner, agent), share, random)
            visited = rollouts.visit(agent, self._pairs(number), policy)
            examples = Labelled.by_expert(agent, visited, self._recipe.loss)
            self.rounds[number] = self._discreet(examples)
            self.rounds.pop(number - remembered, None)
        return Labelled.joined([self.rounds[key] for key in sorted(self.rounds)])

    def _discreet(self, examples: Labelled) -> Labelled:
        """Noise and edits can turn a training text into a held-out target. Leave those out."""
        texts = examples.states[:, self._task.game.rules.context_length :]
        return examples.take(np.flatnonzero(~np.isin(row_keys(texts), self._secrets)))


def _unteachable(task: Task, agent: Agent, pairs: Pairs) -> int:
    if agent.one_pass:
        return len(pairs) - len(agent.examples(pairs)[0])
    return task.unreachable(pairs)
