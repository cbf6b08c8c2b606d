"""Action designs: how a row of integers spells a splice, and which splices are legal.

| design  | action                         | DONE        |
| insert  | `[position, token]`            | token 0     |
| span    | `[left, right, token]`         | token 0     |
| general | `[operation, position, token]` | operation 0 |

The token slot holds a vocabulary id, up to `rules.writable`. The values above that point at the
context's positions, to copy from them.
"""

from textedit_gym.arrays import Bools, Ints, Tokens
from textedit_gym.game.board import Board
from textedit_gym.game.edits import DONE, DONE_START, NOTHING, Splice, put_splice, splice_at
from textedit_gym.game.rules import GENERAL_DESIGN, INSERT_DESIGN, SPAN_DESIGN, Rules
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.vocabulary import PAD

OPERATIONS = ("done", "insert", "delete", "substitute")
FINISH, INSERT, DELETE, SUBSTITUTE = range(4)

SLOT_NAMES = {
    INSERT_DESIGN: ("position", "token"),
    SPAN_DESIGN: ("left", "right", "token"),
    GENERAL_DESIGN: ("operation", "position", "token"),
}


def slot_sizes(rules: Rules) -> tuple[int, ...]:
    """How many values each slot of an action can take."""
    positions, tokens = rules.max_length, 1 + rules.writable + rules.context_length
    return {
        INSERT_DESIGN: (positions, tokens),
        SPAN_DESIGN: (positions, positions, tokens),
        GENERAL_DESIGN: (len(OPERATIONS), positions, tokens),
    }[rules.design]


@inline
def slot_count(rules: Rules) -> int:
    return 2 if rules.design == INSERT_DESIGN else 3


@inline
def token_in_slot(rules: Rules, context: Tokens, slot: int) -> int:
    """The token that a value of the token slot writes; PAD if it names none."""
    if 0 < slot <= rules.writable:
        return slot
    if rules.writable < slot <= rules.writable + len(context):
        return int(context[slot - rules.writable - 1])
    return PAD


@inline
def slot_of_token(rules: Rules, context: Tokens, token: int) -> int:
    """The first value of the token slot that writes `token`; 0 if none does."""
    if token <= rules.writable:
        return token
    for i in range(len(context)):
        if context[i] == token:
            return rules.writable + 1 + i
    return 0


@inline
def decode(rules: Rules, action: Ints) -> Splice:
    """The splice that an action spells, with the token slot's value as its token."""
    if rules.design == GENERAL_DESIGN:
        operation, position, slot = action[0], action[1], action[2]
        if operation == FINISH:
            return DONE
        if position < 0 or not INSERT <= operation <= SUBSTITUTE:
            return NOTHING
        if operation == DELETE:
            return position, position + 1, PAD
        return (position, position + (operation != INSERT), slot) if slot else NOTHING
    slot = action[slot_count(rules) - 1]
    if slot == 0:
        return DONE
    if action[0] < 0:
        return NOTHING
    return action[0], action[0] if rules.design == INSERT_DESIGN else action[1] + 1, slot


@inline
def encode(rules: Rules, context: Tokens, start: int, stop: int, token: int, out: Ints) -> None:
    """Spell a legal splice, or DONE, as an action."""
    _spell(rules, start, stop, slot_of_token(rules, context, token), out)


@inline
def _spell(rules: Rules, start: int, stop: int, slot: int, out: Ints) -> None:
    if start == DONE_START:
        for i in range(len(out)):
            out[i] = 0
    elif rules.design == INSERT_DESIGN:
        out[0], out[1] = start, slot
    elif rules.design == SPAN_DESIGN:
        out[0], out[1], out[2] = start, stop - 1, slot
    else:
        operation = INSERT if start == stop else DELETE if slot == 0 else SUBSTITUTE
        out[0], out[1], out[2] = operation, start, slot


@inline
def is_legal(rules: Rules, length: int, start: int, stop: int, writes: bool) -> bool:
    """Whether the design has such an edit, and a text of this length has room for it."""
    if not 0 <= start <= stop <= length:
        return False
    if start == stop:
        return writes and rules.design != SPAN_DESIGN and length < rules.max_length
    if rules.design == SPAN_DESIGN:
        return writes
    return rules.design == GENERAL_DESIGN and stop == start + 1


@inline
def makes_sense(
    rules: Rules, context: Tokens, length: int, start: int, stop: int, slot: int
) -> bool:
    """Whether an edit is legal, and its token slot is 0 or names a token."""
    writes = token_in_slot(rules, context, slot) != PAD
    return (writes or slot == 0) and is_legal(rules, length, start, stop, writes)


@Kernel
def encode_splices(rules: Rules, splices: Ints, actions: Ints) -> None:
    for row in range(len(splices)):
        start, stop, slot = splice_at(splices, row)
        _spell(rules, start, stop, slot, actions[row])


@Kernel
def decode_actions(rules: Rules, actions: Ints, splices: Ints) -> None:
    for row in range(len(actions)):
        start, stop, slot = decode(rules, actions[row])
        put_splice(splices, row, start, stop, slot)


@Kernel
def fill_masks(rules: Rules, board: Board, masks: Bools) -> None:
    """Mark, slot after slot, the values that some legal action has. DONE is all zeros."""
    positions = rules.max_length
    for row in range(len(masks)):
        mask, length = masks[row], board.length[row]
        inserts = is_legal(rules, length, 0, 0, True)
        replaces = is_legal(rules, length, 0, 1, True)
        if rules.design == GENERAL_DESIGN:
            mask[FINISH], mask[INSERT] = True, inserts
            mask[DELETE] = mask[SUBSTITUTE] = replaces
            mask = mask[len(OPERATIONS) :]
        usable = max(length + 1 if inserts else length if replaces else 0, 1)
        for _ in range(2 if rules.design == SPAN_DESIGN else 1):
            for position in range(positions):
                mask[position] = position < usable
            mask = mask[positions:]
        for slot in range(rules.writable + 1):
            mask[slot] = inserts or replaces
        for i in range(rules.context_length):
            mask[rules.writable + 1 + i] = (inserts or replaces) and board.context[row, i] != PAD
        mask[0] = True
