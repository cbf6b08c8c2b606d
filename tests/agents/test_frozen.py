import shutil
from dataclasses import replace

import pytest
import torch

from textedit_agents.models.paper.encoder import Encoder
from textedit_agents.settings import Settings
from textedit_agents.training.cloning import train
from textedit_gym import InputError

D2 = Settings("AEC-v0", {"num_pairs": 40}, "d2", epochs=2)


@pytest.fixture(scope="module")
def donor(tmp_path_factory):
    return train(D2, tmp_path_factory.mktemp("donor"), quiet=True)


@pytest.mark.parametrize("agent", ["linear", "decoder0", "shared-d2"])
def test_an_ablation_trains_its_decoder_on_the_very_same_encoder(donor, tmp_path, agent):
    run = train(replace(D2, agent=agent, encoder=donor.folder, epochs=3), tmp_path, quiet=True)
    kept, given = (one.agent.encoder.state_dict() for one in (run, donor))
    torch.testing.assert_close(kept, given, rtol=0, atol=0)
    assert run.log[-1]["loss"] < run.log[0]["loss"]


def test_a_frozen_encoder_drops_nothing_out():
    encoder, states = Encoder(5, 8, 2, dropout=0.5), torch.ones(1, 4, dtype=torch.int64)
    assert not torch.equal(encoder(states), encoder(states))
    encoder.freeze()
    assert torch.equal(encoder.train()(states), encoder(states))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"arguments": {"num_pairs": 50}}, "other pairs"), ({"agent": "ar"}, "has layers 2, but 1")],
)
def test_an_encoder_that_does_not_fit_is_refused(donor, tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        train(replace(D2, encoder=donor.folder, **change), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_encoders_run_may_move_but_not_change(donor, tmp_path):
    settings, folder = replace(D2, agent="linear", encoder=donor.folder), tmp_path / "run"
    log = train(settings, folder).log
    moved = shutil.copytree(donor.folder, tmp_path / "moved")
    assert train(replace(settings, encoder=moved), folder).log == log
    other = train(replace(D2, seed=1), tmp_path / "other").folder
    with pytest.raises(InputError, match="with another encoder"):
        train(replace(settings, encoder=other), folder)
    shutil.rmtree(moved)
    assert train(settings, folder).edit(["2 == 2"])
