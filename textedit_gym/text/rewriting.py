"""Edits of tokens, carried over to the string that the tokens came from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Indel

from textedit_gym.text.tokens import Tokenizer


class Edit(NamedTuple):
    """`token`, or nothing, takes the place of `tokens[start:stop]`: one token, or none."""

    start: int
    stop: int
    token: str | None


def edits_between(before: Sequence[str], after: Sequence[str]) -> list[Edit]:
    """Edits that keep as many tokens as can be, from left to right, with positions in `before`."""
    edits, read, done = [], 0, 0
    for kept in Indel.editops(before, after).as_matching_blocks():
        for offset, token in zip_longest(range(read, kept.a), after[done : kept.b]):
            start = kept.a if offset is None else offset
            edits.append(Edit(start, start + (offset is not None), token))
        read, done = kept.a + kept.size, kept.b + kept.size
    return edits


def rewrite(text: str, edits: Sequence[Edit], tokenizer: Tokenizer) -> str:
    """The text with these edits. All else stays as it is, white space included."""
    if not edits:
        return text
    body = text.strip()
    parts = [text[: len(text) - len(text.lstrip())]]
    unusual: list[str] = []  # white space beside an edit, which waits for a place
    started = touching = edited = False
    for gap, token, piece in _edited_tokens(body, edits, tokenizer):
        if gap not in ("", " "):
            unusual.append(gap)
        if token is not None:
            left, written, right = tokenizer.surface(token)
            if piece is not None and not edited:
                parts.append(gap)
            elif started and not (left or touching):
                parts.append(unusual.pop(0) if unusual else " ")
            parts.append(piece or written)
            started, touching = True, right
        if not (edited := piece is None):
            unusual.clear()
    return "".join(parts) + text[len(parts[0]) + len(body) :]


def _edited_tokens(
    body: str, edits: Iterable[Edit], tokenizer: Tokenizer
) -> Iterator[tuple[str, str | None, str | None]]:
    """For each token kept, removed or written: the white space before its place, the token that
    is there now, and if that was kept, its piece of the text."""
    tokens, pieces = tokenizer.split(body), tokenizer.pieces(body)
    gaps, read = [], 0
    for piece in pieces:
        found = body.index(piece, read)
        gaps.append(body[read:found])
        read = found + len(piece)
    done = 0
    for start, stop, token in edits:
        yield from zip(gaps[done:start], tokens[done:start], pieces[done:start], strict=True)
        yield "".join(gaps[start:stop]), token, None
        done = stop
    yield from zip(gaps[done:], tokens[done:], pieces[done:], strict=True)
