"""What reaches the network in training."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from rapidfuzz.distance import Levenshtein

from tests import oracles
from textedit_agents.manifest import Manifest
from textedit_agents.settings import Settings
from textedit_agents.training import rollouts
from textedit_agents.training.cloning import Cloning
from textedit_agents.training.labelled import Labelled
from textedit_agents.training.learner import Progress
from textedit_agents.training.loop import Training
from textedit_agents.training.slot_weights import slot_weights
from textedit_gym.game.engine import Engine
from textedit_gym.tasks import ARITHMETIC, load_task
from textedit_gym.tasks.task import Task

# There are so few such equations that noise and fresh draws often hit a held-out one.
CROWDED = {"integer_size": 10, "num_integers": 3, "num_pairs": 100}
ROLLOUTS = [{"rollouts": kind} for kind in ("none", "guided", "dagger")]


def cloning(env_id, arguments=CROWDED, **choices):
    settings = Settings(env_id, arguments, epochs=1, **choices)
    task = load_task(env_id, **arguments)
    manifest = Manifest.describe(settings, task)
    return task, Training(Cloning, manifest, task, torch.device("cpu")).learner


def trained_on(trainer, epochs):
    epochs = [trainer.examples.epoch(number).examples for number in range(epochs)]
    return {trainer.agent.game.decode(ids) for epoch in epochs for ids in epoch.states.tolist()}


def held_out(task):
    return {text for s in ("val", "test") for text in task.game.strings(task.pairs(s).targets)}


@pytest.mark.parametrize("env_id", ARITHMETIC)
@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize(
    "choices",
    [*ROLLOUTS, {"agent": "d2"}, {"agent": "end2end"}],
    ids=str,
)
def test_no_held_out_equation_reaches_training(env_id, fresh, choices):
    task, trainer = cloning(env_id, fresh=fresh, **choices)
    seen, secrets = trained_on(trainer, 12), held_out(task)
    if choices.get("agent") == "end2end":  # its labels are equations too
        labels = (trainer.examples.epoch(number).examples.labels for number in range(12))
        seen |= {task.game.decode(ids) for epoch in labels for ids in epoch.tolist()}
    assert len(seen) > 70
    assert not seen & secrets
    if fresh and env_id == "AOR-v0":  # nor, in any state, a held-out source's numbers
        assert not {(*oracles.numbers(t),) for t in seen} & {
            (*oracles.numbers(t),) for t in secrets
        }


def test_without_the_guards_some_would(monkeypatch):
    monkeypatch.setattr(Task, "held_out", [])
    task, trainer = cloning("AEC-v0", fresh=True)
    assert trained_on(trainer, 12) & held_out(task)


@pytest.mark.parametrize("choices", [{}, {"rollouts": "guided"}, {"agent": "d2"}], ids=str)
def test_a_held_out_equation_on_the_way_to_a_training_target_is_skipped(choices):
    def seen(test_target):
        splits = {"train": [("2 * 2 4", "2 + 2 == 4")], "val": [("3 3", "3 == 3")]}
        data = splits | {"test": [("2 2 4", test_target)]}
        return trained_on(cloning("AEC-v0", {"data": data}, noise=False, **choices)[1], 12)

    assert seen("6 - 2 == 4") - seen("2 * 2 == 4") == {"2 * 2 == 4"}


@pytest.mark.parametrize("env_id", ARITHMETIC)
@pytest.mark.parametrize("choices", ROLLOUTS, ids=str)
def test_the_fixed_track_teaches_no_new_equation(env_id, choices):
    task, trainer = cloning(env_id, **choices)
    finished = set()
    for number in range(5):
        examples = trainer.examples.epoch(number).examples
        done = examples.owners[examples.labels[:, 0] < 0]
        finished |= {task.game.decode(ids) for ids in examples.states[done].tolist()}
    assert finished == set(task.game.strings(task.pairs("train").targets))


@pytest.mark.parametrize("agent", ["pointer", "d2", "tagging"])
def test_many_pairs_are_demonstrated_in_parts_even_if_one_has_nothing_to_teach(agent, monkeypatch):
    pairs = [("2 2", "2 == 2"), ("3 3 3", "3 == 3"), ("2 3 5", "2 + 3 == 5")]
    arguments = {"data": {"train": pairs, "val": [("4 4", "4 == 4")]}}
    whole = trained_on(cloning("AOR-v0", arguments, agent=agent)[1], 1)
    monkeypatch.setattr("textedit_agents.training.examples._PAIRS", 1)
    assert trained_on(cloning("AOR-v0", arguments, agent=agent)[1], 1) == whole


def test_noise_gives_new_sources_within_three_edits():
    task = load_task("AEC-v0", num_pairs=300)
    targets = task.pairs("train").targets
    first, again, other = (task.noisy_sources(targets, seed).lists() for seed in (0, 0, 1))
    assert first == again != other
    assert set(map(Levenshtein.distance, first, targets.lists())) == {0, 1, 2, 3}
    assert len(trained_on(cloning("AEC-v0")[1], 6)) > 2 * len(
        trained_on(cloning("AEC-v0", noise=False)[1], 6)
    )


def test_noise_never_outgrows_the_text():
    pairs = [("2 == 2", "- 2 + 2 + 2 == 2")] * 200
    task = load_task("AEC-v0", data=pairs, num_integers=3)
    assert task.noisy_sources(task.pairs("train").targets, 0).lengths.max() == 9


def test_the_optimal_loss_has_every_missing_operator_as_a_label():
    task, trainer = cloning("AOR-v0")
    engine = Engine.playing(task.game, task.game.pair("2 3 5", "- 2 + 3 == 5"))
    labelled = Labelled.by_expert(trainer.agent, engine, "optimal")
    assert labelled.labels.tolist() == [[0, 0, 2], [1, 1, 1], [2, 2, 5]]
    twice = Labelled.joined([Labelled.by_expert(trainer.agent, engine, "expert"), labelled])
    assert twice.take(np.array([1, 0])).labels[:, 0].tolist() == [0, 1, 2, 0]


def test_guided_play_follows_the_learners_order_and_makes_no_mistake(monkeypatch):
    task, trainer = cloning("AOR-v0")
    agent = trainer.agent
    monkeypatch.setattr(agent, "likelihoods", lambda states, owners, labels: labels[:, :1].float())
    pair = task.game.pair("2 3 5", "2 + 3 == 5")
    visited = rollouts.visit(agent, pair, lambda engine: rollouts.likeliest_optimal(agent, engine))
    assert visited.texts() == ["2 3 5", "2 3 == 5", "2 + 3 == 5"]  # from the right, as it prefers


@pytest.mark.parametrize(("design", "recovers"), [("insert", False), ("general", True)])
def test_dagger_shows_the_way_back_from_a_mistake_where_there_is_one(design, recovers):
    task, trainer = cloning("AOR-v0", CROWDED | {"design": design}, rollouts="dagger")
    expert_only, with_mistakes = (trainer.examples.epoch(number).examples for number in (0, 1))
    assert not (expert_only.labels[:, 1] > expert_only.labels[:, 0]).any()
    assert (with_mistakes.labels[:, 1] > with_mistakes.labels[:, 0]).any() == recovers
    done = with_mistakes.owners[with_mistakes.labels[:, 0] < 0]  # never on a lost text
    texts = map(task.game.decode, with_mistakes.states[done].tolist())
    assert all(oracles.solves(text, text) for text in texts)


def test_slot_weights_are_shares_of_the_errors_and_scale_the_loss(monkeypatch):
    _, trainer = cloning("AES-v0", agent="nar", slot_weights=True)
    epoch = trainer.examples.epoch(0)
    guesses = epoch.examples.labels[np.concatenate(epoch.batches)]
    guesses[:2, 1] += 1
    guesses[:7, 2] += 1
    monkeypatch.setattr(trainer.agent, "predict", lambda *_: (guesses[:, None], None))
    assert slot_weights(trainer.agent, epoch) == [0.25, 0.75, 2.0]

    progress = Progress(slot_weights=[0, 0, 3])
    expected = -epoch.examples.take(epoch.batches[0]).likelihoods(trainer.agent)[:, 2].sum()
    trainer.begin(progress, quiet=True)
    trainer.step(progress, 1e-3)
    assert progress.loss_sum == pytest.approx(expected.item(), rel=1e-5)


def test_the_paper_preset_weighs_slots_on_aes_and_aec():
    paper = Settings("AOR-v0", agent="d2", preset="paper")
    recipes = [Manifest.describe(replace(paper, env=e), load_task(e)).recipe for e in ARITHMETIC]
    assert [recipe.slot_weights for recipe in recipes] == [False, True, True]
