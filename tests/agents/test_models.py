import itertools

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from textedit_agents.dataset import DemonstrationDataset
from textedit_agents.models import AGENTS
from textedit_agents.playing import edit_all, score
from textedit_agents.training.labelled import Labelled
from textedit_gym.demos import demonstrate
from textedit_gym.game.edits import DONE
from textedit_gym.tasks import ARITHMETIC, load_task

DISTINCT = [name for name in AGENTS if name not in ("recurrence", "linear", "tagger")]


def build(name, game, preset="laptop", **sizes):
    torch.manual_seed(0)
    return AGENTS[name](game, **AGENTS[name].presets[preset].sizes | sizes)


def examples(agent, pairs):
    states, labels = agent.examples(pairs)
    return Labelled.single(states.astype(np.int64), labels)


def learn_by_heart(agent, pairs):
    batch, optimizer = examples(agent, pairs), torch.optim.Adam(agent.parameters(), 5e-3)
    assert score(agent, pairs)["sequence_accuracy"] < 1
    for _ in range(30):
        agent.train()
        for _ in range(10):
            optimizer.zero_grad()
            (-batch.likelihoods(agent).mean()).backward()
            optimizer.step()
        if score(agent, pairs)["sequence_accuracy"] == 1:
            break
    return score(agent, pairs)["sequence_accuracy"]


@pytest.mark.parametrize("name", DISTINCT)
@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_an_agent_can_learn_a_few_pairs_by_heart(env_id, name):
    task = load_task(env_id, integer_size=10, num_integers=3, num_pairs=6)
    pairs, agent = task.pairs("train"), build(name, task.game)
    assert learn_by_heart(agent, pairs) == 1
    assert score(agent, pairs, search=4)["sequence_accuracy"] == 1


@pytest.mark.parametrize("name", ["ar-star", "d2"])
def test_the_slots_can_come_in_another_order(name):
    task = load_task("AES-v0", integer_size=10, num_integers=3, num_pairs=6)
    agent = build(name, task.game, slot_order=["token", "left", "right"])
    labels = agent.examples(task.game.pair("2 + ( 7 - 3 ) == 6", "2 + 4 == 6"))[1]
    assert labels.tolist() == [[task.game.vocabulary["4"], 2, 6], [0, 0, 0]]
    assert learn_by_heart(agent, task.pairs("train")) == 1


@pytest.mark.parametrize("name", DISTINCT)
def test_a_proposal_does_not_depend_on_the_batch(name):
    task = load_task("AEC-v0", num_pairs=10)
    states = demonstrate(task.game, task.pairs("train")).states.astype(np.int64)
    states[0] = 0  # an empty text
    agent = build(name, task.game).double()
    for state, together in zip(states, agent.propose(states)[0], strict=True):
        alone = agent.propose(state[None])[0][0]
        np.testing.assert_array_equal(together[:, : alone.shape[1]], alone)
        assert (together[:, alone.shape[1] :] == DONE).all()  # a writer pads to the longest


@pytest.mark.parametrize("name", ["pointer", "splicer", "ar", "nar", "decoder0"])
def test_a_wide_beam_lists_every_label_with_its_probability(name):
    game = load_task("AOR-v0", num_integers=2, num_pairs=5).game
    agent, state = build(name, game), game.pair("3 3").sources.padded(4).astype(np.int64)
    labels, scores = (found[0] for found in agent.predict(state, 1000))
    labels, scores = labels[scores > -1e6], scores[scores > -1e6]
    assert len({*map(tuple, labels)}) == len(labels) > 10
    assert all(a >= b for a, b in itertools.pairwise(scores))
    assert np.exp(scores).sum() == pytest.approx(1, abs=1e-5)
    fitted = Labelled(state, labels, np.array([len(labels)])).likelihoods(agent).sum(dim=1)
    np.testing.assert_allclose(fitted.detach(), scores, atol=1e-4)


@pytest.mark.parametrize("name", DISTINCT)
def test_a_batch_of_done_alone_has_a_finite_loss(name):
    game = load_task("AES-v0").game
    agent = build(name, game)
    assert examples(agent, game.pair("2 == 2", "2 == 2")).likelihoods(agent).isfinite().all()


def test_each_ablation_is_a_model_of_its_own():
    game = load_task("AOR-v0").game
    parts = {
        name: [part for part, _ in build(name, game).decoder.named_children()]
        for name in ("linear", "decoder0", "shared-d2", "d2")
    }
    assert parts == {
        "linear": ["align", "dropout", "output"],
        "decoder0": ["align", "first"],
        "shared-d2": ["align", "first", "guess_embedding"],
        "d2": ["align", "first", "guess_embedding", "second"],
    }
    shared, calls = build("shared-d2", game), []
    shared.decoder.first.register_forward_hook(lambda *_: calls.append(1))
    shared.propose(np.ones((1, 10), np.int64))
    assert len(calls) == 2


def test_the_papers_encoders_have_one_layer_or_four():
    game = load_task("AOR-v0").game
    names = ("recurrence", "ar", "ar-star", "nar", "d2")
    layers = [build(name, game, "paper", width=8).encoder.lstm.num_layers for name in names]
    assert layers == [1, 1, 4, 4, 4]


def test_the_paper_preset_has_the_papers_size():
    agent = build("d2", load_task("AOR-v0").game, "paper")
    assert sum(p.numel() for p in agent.parameters()) == pytest.approx(13_184_580, rel=0.01)


def test_the_dataset_feeds_a_data_loader():
    task = load_task("AOR-v0", num_pairs=20)
    made = demonstrate(task.game, task.pairs("train"))
    states, actions = map(torch.cat, zip(*DataLoader(DemonstrationDataset(made), 8), strict=True))
    assert states.dtype == actions.dtype == torch.int64
    assert (states.tolist(), actions.tolist()) == (made.states.tolist(), made.actions.tolist())


class Scripted:
    def __init__(self, game, splices):
        self.game, self.splices, self.calls = game, splices, 0

    def propose(self, observations):
        self.calls += 1
        moves = np.tile(self.splices, (len(observations), 1, 1, 1))
        return moves, np.zeros(moves.shape[:2])


@pytest.mark.parametrize(
    ("splices", "output", "calls"),
    [
        ([(1, 1, 1), (3, 3, 5), DONE], "2 + 3 == 5", 1),
        ([(9, 9, 1)], "2 3 5", 1),  # stuck at once
        ([(0, 0, 2)], "- - - - - - - 2 3 5", 8),  # until the text is full
    ],
)
def test_any_editor_is_played_until_it_is_done_or_stuck(splices, output, calls):
    editor = Scripted(load_task("AOR-v0").game, splices)
    assert list(edit_all(editor, editor.game.pair("2 3 5", "2 + 3 == 5"))) == [output]
    assert editor.calls == calls
