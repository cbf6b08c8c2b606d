import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from textedit_agents.dataset import DemonstrationDataset
from textedit_agents.models import AGENTS
from textedit_agents.playing import edit_all, score
from textedit_gym.demos import demonstrate
from textedit_gym.game.edits import DONE
from textedit_gym.tasks import TASKS, load_task


def build(name, game, preset="laptop"):
    torch.manual_seed(0)
    return AGENTS[name](game, **AGENTS[name].presets[preset].sizes)


@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.parametrize("env_id", TASKS)
def test_an_agent_can_learn_a_few_pairs_by_heart(env_id, name):
    task = load_task(env_id, integer_size=10, num_integers=3, num_pairs=6)
    pairs, agent = task.pairs("train"), build(name, task.game)
    made = demonstrate(task.game, pairs)
    states, labels = torch.from_numpy(made.states).long(), torch.tensor(agent.labels(made.actions))
    optimizer = torch.optim.Adam(agent.parameters(), 3e-3)
    assert score(agent, pairs)["sequence_accuracy"] < 1
    for _ in range(30):
        agent.train()
        for _ in range(10):
            optimizer.zero_grad()
            agent.loss(states, labels).backward()
            optimizer.step()
        if score(agent, pairs)["sequence_accuracy"] == 1:
            break
    assert score(agent, pairs)["sequence_accuracy"] == 1


@pytest.mark.parametrize("name", AGENTS)
def test_a_proposal_does_not_depend_on_the_batch(name):
    task = load_task("AEC-v0", num_pairs=10)
    states = demonstrate(task.game, task.pairs("train")).states.astype(np.int64)
    states[0] = 0  # an empty text
    agent = build(name, task.game).double()
    alone = np.concatenate([agent.propose(state[None]) for state in states])
    np.testing.assert_array_equal(agent.propose(states), alone)


@pytest.mark.parametrize("name", AGENTS)
def test_a_batch_of_done_alone_has_a_finite_loss(name):
    agent = build(name, load_task("AES-v0").game)
    labels = torch.tensor(agent.labels(np.zeros((2, 3), np.int64)))
    assert agent.loss(torch.full((2, 35), 7), labels).isfinite()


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
        return np.tile(self.splices, (len(observations), 1, 1))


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
