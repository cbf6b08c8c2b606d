"""The one kind of edit. A splice `(start, stop, token)` replaces `text[start:stop]` by the token.

Token 0 writes nothing, so `NOTHING` leaves a text as it is. A start of -1 is DONE.
"""

from textedit_gym.arrays import Ints, Script, Tokens
from textedit_gym.jit import inline
from textedit_gym.memory import copy_tokens, write_padded
from textedit_gym.text.vocabulary import PAD

Splice = tuple[int, int, int]

DONE_START = -1
DONE: Splice = (DONE_START, DONE_START, PAD)
NOTHING: Splice = (0, 0, PAD)


@inline
def growth(start: int, stop: int, token: int) -> int:
    """By how many tokens the splice lengthens a text."""
    return (token != PAD) - (stop - start)


@inline
def splice(text: Tokens, length: int, start: int, stop: int, token: int) -> int:
    """Edit a padded text in place, and return its new length. The splice must fit."""
    grown = growth(start, stop, token)
    if grown > 0:
        copy_tokens(text[start + 1 :], text[start:])
    elif grown < 0:
        write_padded(text[stop + grown :], text[stop:])
    if token != PAD:
        text[start] = token
    return length + grown


@inline
def splice_at(splices: Ints | Script, index: int) -> Splice:
    return splices[index, 0], splices[index, 1], splices[index, 2]


@inline
def put_splice(splices: Ints | Script, index: int, start: int, stop: int, token: int) -> None:
    splices[index, 0] = start
    splices[index, 1] = stop
    splices[index, 2] = token
