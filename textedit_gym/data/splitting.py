"""Holding out a part of the records, so that no text is on both sides."""

import hashlib
from collections.abc import Sequence

import numpy as np

from textedit_gym.arrays import Ints, Streams
from textedit_gym.data.records import UNSPLIT, Record

MOST_HELD_OUT = 2000
_ODD = np.uint64(0x9E3779B97F4A7C15)


def completed(given: dict[str, list[Record]], seed: int) -> dict[str, list[Record]]:
    """The splits, with those that the data lacks held out of its train split."""
    splits = dict(given)
    if UNSPLIT in splits:
        return hold_out(splits[UNSPLIT], ["val", "test"], seed)
    if "val" in splits and "train" not in splits:  # as with JFLEG and ASSET
        splits["train"] = splits.pop("val")
    if "train" in splits and "val" not in splits:
        splits |= hold_out(splits["train"], ["val"], seed)
    return splits


def shuffled(records: Sequence[Record]) -> list[Record]:
    """In a random order that their sources alone decide, in every release of every library."""
    return [records[index] for index in _order([record.source for record in records])]


def shuffled_texts(texts: Sequence[str]) -> list[str]:
    return [texts[index] for index in _order(texts)]


def hold_out(records: list[Record], names: Sequence[str], seed: int) -> dict[str, list[Record]]:
    """Give each named split a tenth of the records, up to `MOST_HELD_OUT`, and train the rest.

    The choice depends on the texts and the seed, and not on their order.
    """
    quota = min(len(records) // 10, MOST_HELD_OUT)
    if not (quota and names):
        return {"train": records}
    groups, sizes = _groups(records, seed)
    places, candidates = np.zeros(len(sizes), np.int64), iter(np.flatnonzero(sizes).tolist())
    for place in range(1, len(names) + 1):
        held = 0
        while held < quota and (group := next(candidates, None)) is not None:
            if sizes[group] <= 2 * quota:
                places[group], held = place, held + sizes[group]
    splits = {
        name: [records[index] for index in np.flatnonzero(places[groups] == place).tolist()]
        for place, name in enumerate(["train", *names])
    }
    return {name: part for name, part in splits.items() if part}


def without(records: list[Record], held_out: Sequence[Record]) -> list[Record]:
    """The records that share no text with a held-out one."""
    if not records:
        return records
    secrets = {_plain(text) for other in held_out for text in _texts(other)}
    return [r for r in records if secrets.isdisjoint(map(_plain, _texts(r)))]


def _order(texts: Sequence[str]) -> list[int]:
    return [*map(int, np.argsort(_digests(texts, 0), kind="stable"))]


def _groups(records: Sequence[Record], seed: int) -> tuple[Ints, Ints]:
    """Each record's group, and each group's size. Groups are numbered in a random order.

    Records with the same source belong together. So do those with the same target, or validation
    would score memory, unless that chains most of the data together.
    """
    owners = np.repeat(np.arange(len(records)), [len(record.targets) for record in records])
    sources = _digests([record.source or record.context for record in records], seed)
    targets = _digests([target for record in records for target in record.targets], seed)
    digests, nodes = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    own, others = np.split(nodes, [len(records)])
    linked = _components(own[owners], others, len(digests))[own]
    groups = linked if np.bincount(linked).max() <= len(records) / 2 else own
    ranks = np.argsort(np.argsort(digests * _ODD))  # a group is named by its least digest
    return ranks[groups], np.bincount(ranks[groups])


def _components(left: Ints, right: Ints, count: int) -> Ints:
    """For each node of a graph with these edges, the least node that it is connected to."""
    roots = np.arange(count)
    while ((a := roots[left]) != (b := roots[right])).any():
        np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
    return roots


def _digests(texts: Sequence[str], seed: int) -> Streams:
    salt, packed = seed.to_bytes(8, "little"), bytearray()
    for text in texts:
        packed += hashlib.blake2s(_plain(text).encode(), digest_size=8, salt=salt).digest()
    return np.frombuffer(packed, "<u8")


def _texts(record: Record) -> list[str]:
    return [text for text in (record.source, *record.targets) if text]


def _plain(text: str) -> str:
    return "".join(text.lower().split())
