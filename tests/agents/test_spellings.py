import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.oracles import ToyTask
from textedit_agents.models.paper.spellings import realise, rewrite, tag, unrestricted
from textedit_gym.game.board import INVALID, TERMINATED
from textedit_gym.game.engine import Engine
from textedit_gym.tasks import ARITHMETIC, load_task

GAME = ToyTask("abc", "general", "levenshtein", max_length=6).game
texts = st.text("abc", max_size=6).map(" ".join)


def played(game, pairs, splices):
    engine = Engine.playing(unrestricted(game), pairs.without_targets())
    assert engine.apply(splices) & (INVALID | TERMINATED) == TERMINATED
    return engine.texts()


@given(texts, texts)
def test_any_text_can_be_rewritten_as_any_other(source, target):
    pair = GAME.pair(source, target)
    splices = rewrite(pair.sources.padded(6), pair.targets.padded(6))
    assert played(GAME, pair, splices) == [target]


def test_an_output_ends_at_its_first_pad():
    pair = GAME.pair("a a a a")
    splices = rewrite(pair.sources.padded(6), np.array([[2, 3, 0, 2, 0, 2]]))
    assert played(GAME, pair, splices) == ["b c"]


@given(texts, texts)
def test_complete_tags_lead_to_the_target_and_the_others_do_not(source, target):
    pair = GAME.pair(source, target)
    tags, complete = tag(GAME, pair)
    outputs = played(GAME, pair, realise(pair.sources.padded(6), tags))
    assert (outputs == [target]) == complete[0]


def test_tags_are_those_of_the_papers_example():
    game = load_task("AOR-v0", num_integers=3, num_pairs=9).game
    tags, _ = tag(game, game.pair("2 2 4", "2 + 2 == 4"))
    assert game.decode(tags[0, :, 0]) == "+ =="
    assert np.argwhere(tags[0]).tolist() == [[1, 0], [2, 0]]


@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_tags_spell_the_tasks_pairs(env_id):
    task = load_task(env_id, num_pairs=400)
    game, pairs = task.game, task.pairs("train")
    tags, complete = tag(game, pairs)
    outputs = played(game, pairs, realise(pairs.sources.padded(game.rules.max_length), tags))
    assert np.equal(outputs, game.strings(pairs.targets)).tolist() == complete.tolist()
    assert complete.mean() > (0.9 if env_id == "AEC-v0" else 0.999)
