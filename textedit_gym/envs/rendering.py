"""An episode as text or as a picture, with its last edit highlighted."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from textedit_gym.errors import one_of
from textedit_gym.game.board import text_of
from textedit_gym.game.engine import Engine
from textedit_gym.text.vocabulary import PAD

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont, ImageFont

Frame = str | NDArray[np.uint8]

METADATA = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}

_COLUMNS, _CELL_HEIGHT, _MARGIN = 20, 32, 16
_LETTERS = 12  # in a cell; a longer word spills over
_PAPER, _INK, _WRITTEN, _DELETED = "white", "#1f2328", "#aceebb", "#ffb3b0"


def checked_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, ("ansi", "human", "rgb_array"))


def render(engine: Engine, row: int, mode: str | None) -> Frame | None:
    if mode == "human":
        print(as_text(engine, row))
    elif mode is not None:
        return as_text(engine, row) if mode == "ansi" else as_picture(engine, row)
    return None


def as_text(engine: Engine, row: int) -> str:
    """`[5] + 4 == 9` after writing the 5, in green; a red `[]` where a token was deleted."""
    cells, edited = _cells(engine, row)
    if edited is not None:
        colour = 32 if cells[edited] else 31
        cells[edited] = f"\x1b[1;{colour}m[{cells[edited]}]\x1b[0m"
    return " ".join(cells)


def as_picture(engine: Engine, row: int) -> NDArray[np.uint8]:
    """The tokens on a grid whose size depends only on the game, as video recorders need."""
    from PIL import Image, ImageDraw

    cells, edited = _cells(engine, row)
    capacity = engine.rules.observation_length + 1
    columns = min(capacity, _COLUMNS)
    width = 12 * min(max(map(len, engine.game.vocabulary.tokens)), _LETTERS) + 8
    size = (columns * width + 2 * _MARGIN, -(-capacity // columns) * _CELL_HEIGHT + 2 * _MARGIN)
    picture = Image.new("RGB", size, _PAPER)
    draw = ImageDraw.Draw(picture)
    for index, token in enumerate(cells):
        x, y = _MARGIN + index % columns * width, _MARGIN + index // columns * _CELL_HEIGHT
        if index == edited:
            box = (x, y, x + width - 1, y + _CELL_HEIGHT - 1)
            draw.rounded_rectangle(box, 6, _WRITTEN if token else _DELETED)
        draw.text((x + width / 2, y + _CELL_HEIGHT / 2), token, _INK, _font(), "mm")
    return np.array(picture)


def _cells(engine: Engine, row: int) -> tuple[list[str], int | None]:
    """The tokens to show, and the index of the edited one. A deletion leaves an empty cell."""
    board, decode = engine.board, engine.game.vocabulary.decode
    context = decode(board.context[row])
    before = [*context, "|"] if context else []
    cells = decode(text_of(board, row))
    start, stop, token = board.last_edit[row].tolist()
    if token == PAD and start == stop:
        return before + cells, None
    if token == PAD:
        cells.insert(start, "")
    return before + cells, len(before) + start


@cache
def _font() -> "FreeTypeFont | ImageFont":
    from PIL.ImageFont import load_default

    return load_default(20)
