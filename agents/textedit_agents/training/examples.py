"""The labelled states that an agent is cloned from, epoch by epoch."""

from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textedit_agents.models import Agent
from textedit_agents.models.writers.writer import Writer
from textedit_agents.recipes import Recipe
from textedit_agents.rows import row_keys
from textedit_agents.settings import Settings
from textedit_agents.training import rollouts
from textedit_agents.training.labelled import Labelled
from textedit_agents.training.recombination import Recombination
from textedit_gym.arrays import Ints
from textedit_gym.demos import augment
from textedit_gym.errors import InputError
from textedit_gym.tasks.task import Task
from textedit_gym.text.texts import Pairs, Texts

_LEARNERS = {"guided": (rollouts.likeliest_optimal, 0.8, 2), "dagger": (rollouts.greedy, 0.5, 4)}
"""The learner's policy, its share of the moves, and how many rounds of play an epoch trains on."""

_PAIRS = 8192
"""How many pairs are demonstrated at once: with TA, their repeated states take much memory."""

_POOL = 8
"""How many batches of a writer's examples are sorted by length together."""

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
        training = task.pairs("train")
        self._writes, self._is_prior = isinstance(agent, Writer), False
        self._fixed: Labelled | None = None
        self._recombination: Recombination | None = None
        self.left_out = 0 if settings.fresh else _unteachable(task, agent, training)
        if self.left_out == len(training):
            raise InputError("no actions lead to any training target; try the general design")

    def epoch(self, number: int, prior: bool = False) -> Epoch:
        """With `prior`, of a linked task's prior knowledge alone."""
        settings, recipe = self._settings, self._recipe
        if prior != self._is_prior:
            self._is_prior, self._fixed, self._recombination = prior, None, None
        if self._recombination is None and recipe.recombine:
            self._recombination = Recombination(self._train)
        if recipe.rollouts != "none":
            examples = self._aggregated(number)
        elif settings.fresh or recipe.noise or self._recombination:
            examples = self._demonstrated(self._pairs(number))
        else:
            examples = self._fixed = self._fixed or self._demonstrated(self._train)
        random = np.random.default_rng((settings.seed, number))
        order = random.permutation(len(examples))
        cuts = range(recipe.batch_size, len(order), recipe.batch_size)
        if not self._writes:
            return Epoch(examples, np.split(order, cuts))
        # Sorting a few batches at a time saves most of the padding, and still leaves them mixed.
        pools = np.arange(len(order)) // (_POOL * recipe.batch_size)
        lengths = np.count_nonzero(examples.labels, axis=1)
        batches = np.split(order[np.lexsort((lengths[order], pools))], cuts)
        return Epoch(examples, [batches[index] for index in random.permutation(len(batches))])

    @property
    def _train(self) -> Pairs:
        return self._task.prior_knowledge() if self._is_prior else self._task.pairs("train")

    @cached_property
    def _secrets(self) -> NDArray[np.void]:
        """The held-out targets. One that the train split has too is no secret."""
        task, length = self._task, self._task.game.rules.max_length
        held_out = [row_keys(pairs.targets.padded(length)) for pairs in task.held_out]
        trained = row_keys(task.pairs("train").targets.padded(length))
        return np.setdiff1d(np.concatenate([trained, *held_out]), trained)

    def _pairs(self, number: int) -> Pairs:
        task, seed = self._task, (self._settings.seed, number)
        if self._settings.fresh:
            return task.fresh_like("train", *seed)
        if self._recombination:
            limits = (task.game.rules.context_length, task.game.rules.max_length)
            return self._recombination.draw(np.random.default_rng((*seed, 1)), limits)
        pairs, length = self._train, task.game.rules.max_length
        if not self._recipe.noise:
            return pairs
        own = np.random.default_rng((*seed, 1)).random((len(pairs), 1)) < _OWN_SOURCES
        noisy = task.noisy_sources(pairs.targets, *seed)
        sources = np.where(own, pairs.sources.padded(length), noisy.padded(length))
        return replace(pairs, sources=Texts.unpad(sources, np.count_nonzero(sources, axis=1)))

    def _demonstrated(self, pairs: Pairs) -> Labelled:
        if self._writes:  # it never stops half way, so augmented states would be of no use
            states, labels = self._agent.examples(pairs)
            examples = Labelled.single(states.astype(np.int64), labels)
            return examples if self._task.game.writes else self._discreet(examples)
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
