"""Cloning for the tagger. An epoch is prepared in parts, so memory does not grow with the data."""

import math
import sys
from collections.abc import Sequence

import numpy as np
import torch

from textedit_agents.manifest import Manifest
from textedit_agents.models import Agent
from textedit_agents.models.text.tagger import Tagger
from textedit_agents.rows import by_length
from textedit_agents.training.calibration import calibrate, validation_sample
from textedit_agents.training.labelled import Labelled
from textedit_agents.training.learner import Learner, Progress, mean_loss
from textedit_agents.training.optimizer import Optimizer
from textedit_agents.training.tags import Example, tag_records
from textedit_gym.errors import InputError
from textedit_gym.tasks.real.lexicon import TextPairs
from textedit_gym.tasks.task import Task
from textedit_gym.tasks.text_edit import TextEditing
from textedit_gym.text.texts import Pairs, Texts

_RECORDS = 4096  # in one part of an epoch


class Tagging(Learner):
    """`progress.epoch` counts the parts."""

    agent: Tagger

    def __init__(self, manifest: Manifest, task: Task, agent: Agent) -> None:
        super().__init__(manifest, task, agent)
        assert isinstance(task, TextEditing)
        self._supply, tagger = task.corpus.supply, self.agent
        self._parts = math.ceil(self._supply.epoch_size / _RECORDS)
        for pairs in task.splits.values():
            assert isinstance(pairs, TextPairs)
            room = tagger.game.rules.context_length
            pairs.refuse_longer(pairs.contexts.lengths, room, "the encoder's room for a context")
        train = task.pairs("train")
        self._unreachable = task.unreachable(train)
        if self._unreachable == len(train):
            raise InputError("no actions lead to any training target; try the general design")
        if self.settings.pretrained is not None and self.settings.init is None:
            words = task.game.vocabulary.tokens[: tagger.candidates]
            spaced = [tagger.tokenizer.spaced([word])[0] for word in words]
            tagger.encoder.take_weights(str(self.settings.pretrained), spaced)
        self.validations = 10 if self.settings.pretrained is None else 2  # each tries thresholds
        self.optimizer = Optimizer(agent, self.recipe, slow=tagger.encoder)

    def begin(self, progress: Progress, quiet: bool) -> None:
        if not quiet and self._unreachable:
            message = f"{self._unreachable:,} train pairs have a target that no actions lead to"
            print(message, file=sys.stderr)
        self._prepare(progress.epoch)

    def step(self, progress: Progress, learning_rate: float) -> dict[str, float]:
        loss = 0.0
        if self._batches:
            loss = self._descend(batch := self._batches[progress.batch], learning_rate)
            progress.loss_sum += loss * len(batch)
            progress.samples += len(batch)
        progress.batch += 1
        if progress.batch >= len(self._batches):
            progress.epoch, progress.batch = progress.epoch + 1, 0
            self._prepare(progress.epoch)
        return {"loss": loss}

    def epochs(self, progress: Progress) -> float:
        return (progress.epoch + progress.batch / max(len(self._batches), 1)) / self._parts

    def report(self, progress: Progress) -> dict[str, float]:
        return mean_loss(progress)

    def validate(self, agent: Agent, pairs: Pairs) -> tuple[dict[str, float], dict[str, float]]:
        assert isinstance(agent, Tagger) and isinstance(pairs, TextPairs)
        scores = calibrate(agent, validation_sample(pairs, self.settings.minutes))
        write, delete = (round(value, 3) for value in agent.thresholds.tolist())
        return scores, {"write_threshold": write, "delete_threshold": delete}

    def _prepare(self, number: int) -> None:
        seed, (epoch, part) = self.settings.seed, divmod(number, self._parts)
        records = self._supply.part_of_epoch(part, self._parts, seed, epoch)
        random = np.random.default_rng((seed, epoch, part, 1))
        self._reader = self.agent.forked()
        examples = tag_records(self._reader, records, self.settings.augment, random)
        lengths = np.array([len(e.context) + len(e.text) for e in examples], np.int64)
        groups = list(by_length(lengths, self.recipe.batch_size))
        self._batches = [[examples[i] for i in groups[g]] for g in random.permutation(len(groups))]

    def _descend(self, examples: Sequence[Example], learning_rate: float) -> float:
        contexts, texts, labels = zip(*examples, strict=True)
        width, context_width = max(map(len, texts)), self.agent.game.rules.context_length
        states = [Texts.pack(contexts).padded(context_width), Texts.pack(texts).padded(width)]
        tags = [np.pad(rows, [(0, 0), (0, 2 * width + 1 - rows.shape[1])]) for rows in labels]
        batch = Labelled(np.hstack(states), np.vstack(tags), np.array([*map(len, tags)]))
        self._reader.train()
        # Each token counts once, and the references of its text share that weight evenly.
        shares = 1 / ((sum(map(len, texts)) + len(batch)) * batch.counts[batch.owners])
        weights = torch.from_numpy(shares).float().to(self.agent.device)
        loss = -batch.likelihoods(self._reader).sum(dim=1) @ weights
        self.optimizer.descend(loss, learning_rate)
        return loss.item()
