import zlib
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import oracles
from textedit_agents.playing import edit_all
from textedit_agents.search import search
from textedit_gym import InputError
from textedit_gym.game.edits import DONE
from textedit_gym.game.engine import Engine
from textedit_gym.tasks import load_task
from textedit_gym.text.texts import Pairs, Texts

GAME = load_task("AOR-v0", num_integers=3, num_pairs=9).game


class Lookup:
    """An editor whose policy is a function from a text to its splices' probabilities."""

    def __init__(self, game, policy):
        self.game, self.policy = game, policy

    def propose(self, observations, count=1):
        moves = np.zeros((len(observations), count, 1, 3), np.int64)
        scores = np.full(moves.shape[:2], -1e9)
        for row, ids in enumerate(observations):
            options = sorted(self.policy(self.game.decode(ids)).items(), key=lambda o: -o[1])
            for place, (splice, probability) in enumerate(options[:count]):
                moves[row, place, 0], scores[row, place] = splice, np.log(probability)
        return moves, scores


def arbitrary(seed):
    """Fills the gaps between the numbers, or stops, with probabilities that depend on the text."""

    def policy(text):
        tokens = text.split()
        gaps = [i for i in range(1, len(tokens)) if (tokens[i - 1] + tokens[i]).isdigit()]
        splices = [DONE, *((gap, gap, token) for gap in gaps for token in range(1, 6))]
        random = np.random.default_rng([seed, zlib.crc32(text.encode())])
        return dict(zip(splices, random.dirichlet(np.ones(len(splices))), strict=True))

    return policy


def final_texts(policy, text, weight, found):
    """Every way to the end, one by one."""
    for (start, _, token), probability in policy(text).items():
        if start < 0:
            found[text] += weight * probability
        else:
            tokens = text.split()
            tokens.insert(start, GAME.vocabulary.tokens[token - 1])
            final_texts(policy, " ".join(tokens), weight * probability, found)
    return found


def unanswered(game, sources):
    return Pairs.unanswered(Texts.pack([game.encode(source) for source in sources]))


numbers = st.lists(st.sampled_from("2346"), min_size=1, max_size=3).map(" ".join)


@settings(max_examples=40)
@given(st.integers(0, 99), st.lists(numbers, min_size=1, max_size=4))
def test_a_wide_beam_finds_the_likeliest_true_equation_or_else_the_likeliest_text(seed, sources):
    expected = []
    for source in sources:
        found = final_texts(arbitrary(seed), source, 1.0, defaultdict(float))
        expected.append(max(found, key=lambda text: (oracles.solves(text, text), found[text])))
    assert [*edit_all(Lookup(GAME, arbitrary(seed)), unanswered(GAME, sources), 64)] == expected


@settings(max_examples=40)
@given(st.integers(0, 99), st.lists(numbers, min_size=1, max_size=4))
def test_a_beam_of_one_is_greedy(seed, sources):
    editor, pairs = Lookup(GAME, arbitrary(seed)), unanswered(GAME, sources)
    engine = Engine.playing(GAME, pairs)
    for moves in search(editor, engine, 1).swapaxes(0, 1):
        engine.apply(moves)
    assert engine.texts() == [*edit_all(editor, pairs)]


def test_it_never_sees_the_target():
    def policy(text):
        return {(0, 1, GAME.vocabulary["4"]): 0.6, (2, 3, GAME.vocabulary["3"]): 0.4}

    game = load_task("AEC-v0", num_pairs=9).game
    editor = Lookup(game, lambda text: policy(text) if text == "3 == 4" else {DONE: 1})
    for target in ("3 == 3", "4 == 4"):
        pair = game.pair("3 == 4", target)
        assert [*edit_all(editor, pair, 8)] == ["4 == 4"]


def test_it_ends_when_an_editor_never_says_done():
    game = replace(GAME, rules=GAME.rules._replace(max_steps=2))
    editor = Lookup(game, lambda _: {(0, 0, 2): 0.9, (0, 0, 1): 0.1})
    assert [*edit_all(editor, game.pair("2"), 4)] == ["- - 2"]


@pytest.mark.parametrize("width", [0, 2.5, True, 5000])
def test_a_bad_width_is_refused(width):
    with pytest.raises(InputError, match="search must be"):
        next(edit_all(Lookup(GAME, arbitrary(0)), GAME.pair("2 2"), width))
