"""The writers' networks and their decoding, against scoring every output the slow way."""

from itertools import product

import numpy as np
import pytest
import torch

from textedit_agents.models import AGENTS, untrained
from textedit_agents.models.writers.transformer import _DynamicConvolution
from textedit_agents.training.recombination import Recombination
from textedit_agents.writing import write_texts
from textedit_gym.tasks import load_task

WRITERS = ("linker", "rnn", "cnn", "transformer", "dynamic-conv")
each_writer = pytest.mark.parametrize("name", WRITERS)


def small(name, max_length=3):
    """An untrained writer of x and y, and the states of three sources."""
    pairs = [("a b", "x y"), ("b a a", "y")]
    game = load_task("Translation-v0", data=pairs, max_length=max_length).game
    torch.manual_seed(0)
    agent = untrained(game, name).eval()
    agent.prefers_bfloat16 = False
    states = np.zeros((3, game.rules.observation_length), np.int64)
    for state, source in zip(states, ("a b", "b new a new b x", "b"), strict=True):
        state[: len(source.split())] = game.encode_context(source)
    return agent, states


def scored(agent, state, outputs):
    limit = agent.game.rules.max_length
    labels = torch.tensor([[*output, *[0] * (limit - len(output))] for output in outputs])
    owners = torch.zeros(len(labels), dtype=torch.int64)
    with torch.no_grad():
        return agent.likelihoods(torch.from_numpy(state[None]), owners, labels).sum(dim=1).numpy()


@each_writer
def test_a_beam_as_wide_as_the_choice_ranks_every_output_as_whole_readings_do(name):
    agent, states = small(name)
    labels, scores = agent.predict(states, 200)
    for state, found, totals in zip(states, labels, scores, strict=True):
        tokens = {1, 2} | (set(state.tolist()) - {0} if name == "linker" else set())
        outputs = [output for length in range(4) for output in product(tokens, repeat=length)]
        expected = dict(zip(outputs, scored(agent, state, outputs), strict=True))
        real = totals > -1e6
        ours = dict(zip((tuple(filter(None, ids)) for ids in found[real]), totals, strict=False))
        assert ours == pytest.approx(expected, abs=1e-3)
        assert (np.diff(totals) <= 0).all()


@each_writer
@pytest.mark.parametrize("count", [1, 3])
def test_long_outputs_from_cached_state_do_not_depend_on_the_batch(name, count):
    agent, states = small(name, max_length=40)
    with torch.no_grad():
        agent.output.bias[0] = -8  # it would end at once
    labels, scores = agent.predict(states, count)
    assert np.count_nonzero(labels, axis=2).max() > 10
    for state, found, totals in zip(states, labels, scores, strict=True):
        alone = agent.predict(state[None], count)
        assert (alone[0][0] == found).all()
        assert totals == pytest.approx(scored(agent, state, found.tolist()), abs=1e-2)


@each_writer
def test_sources_come_back_in_order_with_empty_ones_kept(name):
    agent, _ = small(name)
    sources = ["a b", "", "b a", " a  b ", "b"]
    alone = [write_texts(agent, [source])[0] for source in sources]
    assert write_texts(agent, sources) == alone
    assert (alone[1], alone[0]) == ("", alone[3])


def test_a_dynamic_convolution_weighs_each_window_by_its_own_position():
    torch.manual_seed(0)
    layer, vectors = _DynamicConvolution(8, 2, 3), torch.randn(1, 5, 8)
    gated = torch.nn.functional.glu(layer.gate(vectors))[0]
    weights = layer.weigh(gated).view(5, 2, 3).softmax(dim=2)
    for present, back in ((torch.ones(1, 5, dtype=torch.bool), 1), (None, 2)):
        expected = torch.zeros(5, 8)
        for place, channel, tap in product(range(5), range(8), range(3)):
            if 0 <= (other := place - back + tap) < 5:
                expected[place, channel] += (
                    weights[place, channel // 4, tap] * gated[other, channel]
                )
        torch.testing.assert_close(layer(vectors, present, None)[0][0], layer.answer(expected))


@pytest.mark.parametrize(
    ("name", "published"), [("rnn", 5_027_337), ("cnn", 33.3e6), ("transformer", 14.75e6)]
)
def test_the_paper_preset_has_the_published_size_on_scan(name, published):
    game = load_task("SCAN-v0", vocabulary=[*map(str, range(59))], writable=6).game
    with torch.device("meta"):
        agent = AGENTS[name](game, **AGENTS[name].presets["paper"].sizes)
    assert sum(p.numel() for p in agent.parameters()) == pytest.approx(published, rel=0.01)


def test_recombination_swaps_copies_of_one_kind_of_place_in_source_and_target():
    towns, days = ["rome", "new york", "oslo", "bern"], ["mon", "tue", "wed", "thu"]
    wording = ("to {} on {} now", "FLY TO TOWN {0} ON THE DAY {1} OK SO now {0}")
    pairs = [(*(text.format(*both) for text in wording),) for both in zip(towns, days, strict=True)]
    task = load_task("Translation-v0", data=pairs)
    recombination, random = Recombination(task.pairs("train")), np.random.default_rng(0)

    def drawn(*limits):
        return {
            row for _ in range(99) for row in task.game.rows(recombination.draw(random, limits))
        }

    every = {(*(text.format(*both) for text in wording),) for both in product(towns, days)}
    assert drawn(9, 99) == every
    assert drawn(5, 99) == {pair for pair in every if "york" not in pair[0] or pair in pairs}
    assert not Recombination(load_task("Translation-v0", data=pairs[1:]).pairs("train"))
