"""The game and its arithmetic once more, slowly and on strings, to test the kernels against."""

import ast
import itertools
import operator
import re
from fractions import Fraction

from textedit_gym.envs.single import EditEnv
from textedit_gym.game.game import Game
from textedit_gym.game.rules import DESIGNS, METRICS, Rules
from textedit_gym.tasks.task import Task
from textedit_gym.text.vocabulary import Vocabulary

_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def value(expression):
    """By Python's own parser. None unless operands and operators alternate."""

    def walk(node):
        match node:
            case ast.Constant(int(number)):
                return Fraction(number)
            case ast.UnaryOp(ast.USub(), operand):
                return -walk(operand)
            case ast.BinOp(left, operation, right):
                return _OPERATIONS[type(operation)](walk(left), walk(right))
        raise SyntaxError

    if re.search(r"[-+*/] [-+*/]|[0-9)] \(", expression):
        return None
    try:
        return walk(ast.parse(expression, mode="eval").body)
    except (SyntaxError, ZeroDivisionError):
        return None


def numbers(text):
    return [int(token) for token in text.split() if token.isdigit()]


def solves(output, target):
    left, _, right = output.rpartition(" == ")
    return right.isdigit() and value(left) == int(right) and numbers(output) == numbers(target)


def all_equations(size, length):
    operands = [str(n) for n in range(2, size + 2)]
    firsts = operands + [f"- {n}" for n in operands[:-1]]
    terms = [f"{sign} {n}" for sign in "+-*/" for n in operands]
    lefts = map(" ".join, itertools.product(firsts, *[terms] * (length - 2)))
    return {f"{left} == {value(left)}" for left in lefts if str(value(left)) in operands}


def step(design, text, action, tokens, max_length):
    """The text after an action: a tuple, "done", or None if the action makes no sense.

    `tokens` lists what the token slot's values from 1 up write.
    """
    *where, slot = action
    written = (tokens[slot - 1],) if 0 < slot <= len(tokens) else None
    if (where[0] if design == "general" else slot) == 0:
        return "done"
    if design == "span":
        left, right = where
        fits = written and 0 <= left <= right < len(text)
        return text[:left] + written + text[right + 1 :] if fits else None
    operation, position = where if design == "general" else (1, *where)
    if operation == 1 and written and 0 <= position <= len(text) < max_length:
        return text[:position] + written + text[position:]
    if operation == 2 and 0 <= position < len(text):
        return text[:position] + text[position + 1 :]
    if operation == 3 and written and 0 <= position < len(text):
        return text[:position] + written + text[position + 1 :]
    return None


def is_token_or_group(span):
    depths = list(itertools.accumulate((token == "(") - (token == ")") for token in span))
    return len(span) == 1 or (depths[-1] == 0 and min(depths[:-1]) > 0)


def fewest(source, target, neighbours):
    """Breadth-first search. None if there is no way."""
    seen, frontier, distance = {source}, {source}, 0
    while frontier and target not in frontier:
        frontier = {after for text in frontier for after in neighbours(text)} - seen
        seen |= frontier
        distance += 1
    return distance if frontier else None


class ToyTask(Task):
    """Any words, of which an action can write the first `writable`."""

    def __init__(self, tokens, design, metric, max_length, writable=None, context_length=0):
        vocabulary = Vocabulary(tokens)
        brackets = [vocabulary[token] for token in "()" if token in vocabulary]
        sizes = (max_length, 100, writable or len(tokens), vocabulary.unknown, context_length)
        self.game = Game(Rules(DESIGNS[design], METRICS[metric], *sizes, *brackets), vocabulary)

    def load_splits(self):
        return {"train": self.game.pair("", "")}


def toy_env(*arguments, **keywords):
    return EditEnv(ToyTask(*arguments, **keywords), render_mode="ansi")


def start(env, source, target, **more):
    return env.reset(options={"source": " ".join(source), "target": " ".join(target), **more})


def follow_expert(env):
    """Play to the end. Return the number of edits, and whether the judge accepted the text."""
    for edits in itertools.count():
        _, _, terminated, truncated, info = env.step(env.expert_action())
        assert not info["invalid_action"]
        assert not truncated
        if terminated:
            return edits, info["is_success"]
