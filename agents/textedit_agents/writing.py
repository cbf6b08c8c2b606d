"""Let an agent write a target for each source, and score what it writes."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from textedit_agents.models import Agent
from textedit_agents.playing import edit_all, trace_all
from textedit_gym.data.records import Record, references
from textedit_gym.errors import InputError
from textedit_gym.metrics import token_overlap
from textedit_gym.tasks.writing.pairs import Score
from textedit_gym.text.texts import Pairs, Texts
from textedit_gym.text.tokens import BulkEncoder


def write_texts(agent: Agent, sources: Sequence[str], search: int = 1) -> list[str]:
    """An empty source gets an empty output."""
    agent, filled, pairs = _encoded(agent, sources)
    outputs = edit_all(agent, pairs, search)
    return [next(outputs) if is_filled else "" for is_filled in filled]


def trace_written(
    agent: Agent, sources: Sequence[str], search: int = 1
) -> list[tuple[list[str], str]]:
    agent, filled, pairs = _encoded(agent, sources)
    traces = ((states[1:], output) for states, output in trace_all(agent, pairs, search))
    return [next(traces) if is_filled else ([], "") for is_filled in filled]


def score_written(
    agent: Agent, records: Sequence[Record], more: Mapping[str, Score], search: int = 1
) -> dict[str, float]:
    """The score that runs are chosen by comes last. An output may match any of its references."""
    game, targets = agent.game, references(records)
    outputs = write_texts(agent, [record.source for record in records], search)
    overlaps = np.fromiter(_overlaps(agent, outputs, targets), float)
    scores = {"token_accuracy": overlaps.mean(), "sequence_accuracy": (overlaps == 1).mean()}
    scores |= {name: score(outputs, targets) for name, score in more.items()}
    scores[game.success_name] = scores.pop(game.success_name)
    return {name: float(value) for name, value in scores.items()}


def _overlaps(
    agent: Agent, outputs: Sequence[str], targets: Sequence[Sequence[str]]
) -> Iterator[float]:
    split = agent.game.tokenize
    for output, some in zip(outputs, targets, strict=True):
        yield 1 if output in some else max(token_overlap(split(output), split(t)) for t in some)


def _encoded(agent: Agent, sources: Sequence[str]) -> tuple[Agent, list[bool], Pairs]:
    agent = agent.forked()
    game = agent.game
    assert game.tokenizer is not None
    texts = (source.removeprefix("\N{BYTE ORDER MARK}") for source in sources)
    contexts = BulkEncoder(game.tokenizer, game.vocabulary).encode(texts)
    for index in np.flatnonzero(contexts.lengths > game.rules.context_length):
        counts = f"{contexts.lengths[index]:,} tokens, but context_length is"
        raise InputError(f"source {index + 1:,} has {counts} {game.rules.context_length:,}")
    filled = contexts.lengths > 0
    contexts = contexts.take(np.flatnonzero(filled))
    return agent, filled.tolist(), Pairs.unanswered(Texts.empty(len(contexts.lengths)), contexts)
