"""What every task provides, and what all of them share."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from textedit_gym.data.linking import Linking
from textedit_gym.data.records import UNSPLIT, Record
from textedit_gym.errors import InputError, one_of, whole_number
from textedit_gym.game.board import Board
from textedit_gym.game.dealers import Dealer, LinkedDealer, table_dealer
from textedit_gym.game.game import Game
from textedit_gym.game.planning import plan_scripts
from textedit_gym.game.rules import METRICS_OF
from textedit_gym.game.scripts import OUT_OF_REACH
from textedit_gym.game.streams import independent_streams
from textedit_gym.text.files import SPLITS, Data, LinePairs
from textedit_gym.text.texts import Pairs, Texts


class Task(ABC):
    """A game with its train, validation and test pairs, which are loaded when first needed."""

    game: Game
    arguments: dict[str, Any]
    """Everything but `data` that builds this task again, with the defaults filled in."""
    goal: str
    """What a player is to do, in a sentence."""
    has_noise = False
    builder: Callable[..., "Task"] | None = None  # as `load_task` called it
    _link_samples = range(0)

    @abstractmethod
    def load_splits(self) -> dict[str, Pairs]:
        """The splits as they were published, given or generated. The judge accepts every target."""

    def fresh_dealer(self) -> Dealer:
        """A dealer of new pairs without end, none of which is held out."""
        raise InputError("this task cannot generate fresh pairs")

    def noisy_sources(self, targets: Texts, *seed: int) -> Texts:
        """A new source for each target, made by random token noise; only if `has_noise`."""
        raise InputError("this task's sources are not made by token noise")

    def published(self, split: str) -> Pairs:
        """A split as it was given, or else as `pairs` makes it."""
        return _pick(self.splits | self._published, split)

    def pairs(self, split: str) -> Pairs:
        """A split to play on. Data with no validation split gives up a tenth of train for one."""
        return _pick(self.splits, split)

    def unsplit(self) -> Pairs | None:
        """All of the data, if it came without splits and is not only for training."""
        return None

    @property
    def records(self) -> dict[str, list[Record]]:
        """The splits as they were given, in strings."""
        return {
            split: [
                Record(source, (target,), "".join(context), f"{split} pairs", number)
                for number, (source, target, *context) in enumerate(self.game.rows(pairs), start=1)
            ]
            for split, pairs in self._published.items()
        }

    def to_link(self) -> dict[str, list[Record]]:
        """What linking starts from: prior knowledge as `train`, and perhaps a `val` split."""
        given = self.records
        if not (train := given.get("train") or given.get(UNSPLIT)):
            raise InputError("the data has no train pairs to link variants to")
        return {"train": train, "val": given.get("val", [])}

    def rebuilt(self, **changes: Any) -> "Task":
        """The task as it was first asked for, but for these arguments."""
        if self.builder is None:
            raise InputError("only a task from load_task can be built again with other pairs")
        task = self.builder(**changes)
        task.builder = self.builder
        return task

    def with_pairs(self, data: Data) -> "Task":
        return self.rebuilt(data=data)

    def relinked(self, linking: Linking) -> "Task":
        """The task on the pairs that linking makes of its own. Variants join its vocabulary."""
        unlinked = self.rebuilt() if "linking" in self.arguments else self
        splits, samples = linking.apply(unlinked.to_link())
        width = 3 if self.game.takes_contexts else 2
        data = {
            split: [(r.source, target, r.context)[:width] for r in records for target in r.targets]
            for split, records in splits.items()
        }
        task = self.with_pairs(data)
        task.arguments |= linking.arguments
        task._link_samples = samples
        return task

    @property
    def link_samples(self) -> range:
        """The train pairs that link variants to the others."""
        return self._link_samples

    def prior_knowledge(self) -> Pairs:
        """The train pairs but those."""
        train, samples = self.pairs("train"), self.link_samples
        return train.take(np.r_[: samples.start, samples.stop : len(train)])

    def dealer(self, split: str = "train", fresh: bool = False) -> Dealer:
        if fresh not in (True, False):
            raise InputError(f"fresh must be True or False, not {fresh!r}")
        if fresh and "linking" in self.arguments:
            raise InputError("linking decides which pairs are drawn, so it goes without fresh")
        if not fresh:
            self.game.check_fits(self.pairs(split))
            dealer = table_dealer(self.pairs(split), vouched=True)
            if split == "train" and self.link_samples:
                return LinkedDealer(dealer, table_dealer(self.prior_knowledge(), vouched=True))
            return dealer
        if split != "train":
            raise InputError(f"fresh draws new training pairs, so split cannot be {split!r}")
        return self.fresh_dealer()

    def fresh_like(self, split: str, *seed: int) -> Pairs:
        """As many fresh pairs as the split has."""
        board = Board.empty(self.game.rules, len(self.pairs(split)))
        board.streams[:] = independent_streams(len(board.streams), *seed)
        self.dealer(split, fresh=True)(board)
        return pairs_on(board)

    def unreachable(self, pairs: Pairs, writable: int | None = None) -> int:
        """How many of the pairs have a target that no actions lead to, or none that write only
        the vocabulary's first `writable` tokens."""
        rules = self.game.rules._replace(writable=writable or self.game.rules.writable)
        lengths = plan_scripts(replace(self.game, rules=rules), pairs).lengths
        return int(np.count_nonzero(lengths == OUT_OF_REACH))

    def fingerprint(self) -> str:
        """A digest of the splits' texts, whatever their files looked like."""
        digest = hashlib.sha256()
        for split, pairs in sorted(self._published.items()):
            for texts in (pairs.sources, pairs.targets, pairs.contexts):
                digest.update("\n".join([split, *self.game.strings(texts), ""]).encode())
        return digest.hexdigest()

    def encode(self, lines: LinePairs, complaint: str) -> Pairs:
        """A target that the judge refuses would make an episode that nobody can win."""
        sources = Texts.pack([source.parsed(self.game.encode) for source, _ in lines])
        targets = Texts.pack([target.parsed(self.game.encode) for _, target in lines])
        for index in np.flatnonzero(~self.game.plausible(targets)):
            raise lines[index][1].error(complaint)
        return Pairs.of(sources, targets)

    @property
    def held_out(self) -> list[Pairs]:
        return [pairs for split, pairs in self.splits.items() if split != "train"]

    @cached_property
    def splits(self) -> dict[str, Pairs]:
        splits = dict(self._published)
        if "train" in splits and "val" not in splits:
            splits |= _split_off_validation(splits["train"])
        return splits

    @cached_property
    def _published(self) -> dict[str, Pairs]:
        return {split: pairs for split, pairs in self.load_splits().items() if len(pairs)}


def pairs_on(board: Board) -> Pairs:
    return Pairs(
        Texts.unpad(board.text, board.length),
        Texts.unpad(board.target, board.target_length),
        Texts.unpad(board.context, np.count_nonzero(board.context, axis=1)),
    )


def choose_design(
    designs: Sequence[str], design: str | None, metric: str | None
) -> tuple[str, str]:
    """A design and a metric that go together: the first of `designs` that suits what was asked."""
    if design is None:
        if metric is not None:
            one_of("metric", metric, dict.fromkeys(m for d in designs for m in METRICS_OF[d]))
        design = next(d for d in designs if metric is None or metric in METRICS_OF[d])
    metrics = METRICS_OF[one_of("design", design, designs)]
    if metric is None:
        return design, metrics[0]
    return design, one_of(f"with the {design} design, metric", metric, metrics)


def step_limit(max_steps: int | None, max_length: int) -> int:
    """By default, enough for the expert to delete a whole text and write another."""
    steps = 2 * max_length + 1 if max_steps is None else max_steps
    return whole_number("max_steps", steps, 1, 10**9)


def _pick(splits: dict[str, Pairs], split: str) -> Pairs:
    if one_of("split", split, SPLITS) not in splits:
        too_few = ", and train has too few to spare a tenth" if split == "val" else ""
        raise InputError(f"the data has no {split} pairs{too_few}")
    return splits[split]


def _split_off_validation(train: Pairs) -> dict[str, Pairs]:
    """Pairs with the same target stay together, or validation would score memory."""
    groups: dict[tuple[int, ...], int] = {}
    group = np.array([groups.setdefault(tuple(ids), len(groups)) for ids in train.targets.lists()])
    chosen = np.argsort(independent_streams(len(groups), 0))[: len(groups) // 10]
    held = np.isin(group, chosen)
    if not held.any():
        return {}
    return {"train": train.take(np.flatnonzero(~held)), "val": train.take(np.flatnonzero(held))}
