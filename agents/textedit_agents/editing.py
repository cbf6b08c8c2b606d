"""Let an agent edit real text: in pieces if it is long, and on the user's own string."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from textedit_agents.models import Agent
from textedit_agents.playing import engines, play, score
from textedit_agents.writing import score_written
from textedit_gym.data.records import Record
from textedit_gym.errors import InputError
from textedit_gym.game.board import text_of
from textedit_gym.scores.report import text_scores
from textedit_gym.tasks.real.lexicon import TextPairs
from textedit_gym.tasks.writing.pairs import WrittenPairs
from textedit_gym.text.rewriting import Edit, edits_between, rewrite
from textedit_gym.text.texts import Pairs, Texts
from textedit_gym.text.tokens import BulkEncoder, Tokenizer

CHARACTERS = 500_000
"""About how much text is edited at once."""

_MARGIN = 8  # a piece sees this fraction of a window on each side of the part that it edits

States = list[list[str]]  # the tokens that a piece had after each call that changed it


class Piece(NamedTuple):
    """An agent is shown `tokens[start:stop]` of a text. Its edits count at the sites from `first`
    to `last`, where site `2i` is the gap before token `i`, and `2i + 1` that token."""

    text: int
    start: int
    stop: int
    first: int
    last: int


def edit_texts(
    agent: Agent, texts: Sequence[str], contexts: Sequence[str], search: int = 1
) -> list[str]:
    return [output for _, output in _edit(agent, texts, contexts, search)]


def trace_texts(
    agent: Agent, texts: Sequence[str], contexts: Sequence[str], search: int = 1
) -> list[tuple[list[str], str]]:
    """For each text, its states with the edits of each call highlighted, and the output."""
    tokenizer = _tokenizer(agent)
    return [
        ([line for states in pieces for line in _highlighted(states, tokenizer)], output)
        for pieces, output in _edit(agent, texts, contexts, search)
    ]


def evaluate(
    agent: Agent, pairs: Pairs, search: int = 1, name: str | None = None
) -> dict[str, float]:
    """Real text is scored on the user's own strings, with the score of this name last."""
    if isinstance(pairs, TextPairs) and not agent.game.writes:
        return score_records(agent, pairs.records, search, name)
    if name is not None:
        raise InputError("only a split of TextEdit-v0 has other scores to choose from")
    if isinstance(pairs, WrittenPairs):
        return score_written(agent, pairs.records, pairs.scores, search)
    if agent.game.tokenizer is None:
        return score(agent, pairs, search)
    raise InputError("real text is scored on a whole split, as `pairs` returns it")


def score_records(
    agent: Agent, records: Sequence[Record], search: int = 1, name: str | None = None
) -> dict[str, float]:
    sources, contexts = [r.source for r in records], [r.context for r in records]
    outputs = edit_texts(agent, sources, contexts, search)
    return text_scores(records, outputs, _tokenizer(agent), name or agent.game.success_name)


def _edit(
    agent: Agent, texts: Sequence[str], contexts: Sequence[str], search: int
) -> Iterator[tuple[list[States], str]]:
    first = size = 0
    for index, text in enumerate(texts, start=1):
        size += len(text) + len(contexts[index - 1]) + 1
        if size >= CHARACTERS or index == len(texts):
            yield from _edit_batch(
                agent.forked(), texts[first:index], contexts[first:index], search
            )
            first, size = index, 0


def _edit_batch(
    agent: Agent, texts: Sequence[str], contexts: Sequence[str], search: int
) -> Iterator[tuple[list[States], str]]:
    game, tokenizer = agent.game, _tokenizer(agent)
    bodies = [text.removeprefix("\N{BYTE ORDER MARK}") for text in texts]
    ids = BulkEncoder(tokenizer, game.vocabulary).encode(bodies).lists()
    others = [game.encode_context(context) for context in contexts]
    pieces = [
        Piece(index, *bounds)
        for index, text in enumerate(ids)
        if text or others[index]
        for bounds in _cut(len(text), agent.window)
    ]
    pairs = Pairs.unanswered(
        Texts.pack([ids[piece.text][piece.start : piece.stop] for piece in pieces]),
        Texts.pack([others[piece.text] for piece in pieces]),
    )
    histories: list[list[States]] = [[] for _ in texts]
    edits: list[list[Edit]] = [[] for _ in texts]
    for piece, states in zip(pieces, _played(agent, pairs, search), strict=True):
        histories[piece.text].append(states)
        for start, stop, token in edits_between(states[0], states[-1]):
            if piece.first <= 2 * piece.start + start + stop <= piece.last:
                edits[piece.text].append(Edit(piece.start + start, piece.start + stop, token))
    for text, body, history, script in zip(texts, bodies, histories, edits, strict=True):
        yield history, text.removesuffix(body) + rewrite(body, script, tokenizer)


def _cut(length: int, window: int) -> Iterator[tuple[int, int, int, int]]:
    margin = window // _MARGIN
    count = max(1, -((2 * margin - length) // (window - 2 * margin)))
    step = (length - 2 * margin) / count
    cuts = [0, *(margin + int(step * i) for i in range(1, count)), length]
    for first, after in pairwise(cuts):
        start, stop = max(first - margin, 0), min(after + margin, length)
        yield start, stop, 2 * first + (first > 0), 2 * after


def _played(agent: Agent, pairs: Pairs, search: int) -> Iterator[States]:
    decode = agent.game.vocabulary.decode
    for engine in engines(agent.game, pairs, search):
        board = engine.board
        states = [[decode(text_of(board, row).tolist())] for row in range(len(board.length))]
        for rows in play(agent, engine, search):
            for row in rows.tolist():
                states[row].append(decode(text_of(board, row).tolist()))
        yield from states


def _highlighted(states: States, tokenizer: Tokenizer) -> Iterator[str]:
    """Written tokens in green brackets, and red empty ones where a token was deleted."""
    yield tokenizer.join(states[0])
    for before, after in pairwise(states):
        cells, grown = tokenizer.spaced(after), 0
        for start, stop, token in edits_between(before, after):
            if token is None:
                cells.insert(start + grown, "\x1b[1;31m[]\x1b[0m")
            else:
                written = tokenizer.surface(token)[1]
                gap = cells[start + grown].removesuffix(written)
                cells[start + grown] = f"{gap}\x1b[1;32m[{written}]\x1b[0m"
            grown += start == stop
        yield "".join(cells).removeprefix(" ")


def _tokenizer(agent: Agent) -> Tokenizer:
    assert agent.game.tokenizer is not None
    return agent.game.tokenizer
