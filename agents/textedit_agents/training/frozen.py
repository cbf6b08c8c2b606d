"""Taking another run's encoder, for the decoder ablations."""

from os import PathLike

from textedit_agents.manifest import Manifest
from textedit_agents.models import Agent
from textedit_agents.models.paper.agents import PaperAgent
from textedit_agents.runs import Run
from textedit_gym.errors import InputError


def freeze_encoder(agent: Agent, manifest: Manifest, folder: str | PathLike[str]) -> str:
    """Give the agent that run's encoder for good. Return a digest of the run's weights."""
    donor = Run(folder)
    theirs = donor.manifest
    if not (isinstance(agent, PaperAgent) and isinstance(donor.agent, PaperAgent)):
        raise InputError(f"{folder} is a run of {theirs.settings.agent}, which has no encoder")
    theirs.check_donor(folder, manifest)
    for size in ("width", "layers"):
        if (found := theirs.sizes[size]) != (wanted := manifest.sizes[size]):
            raise InputError(f"the encoder of {folder} has {size} {found}, but {wanted} is needed")
    agent.encoder.load_state_dict(donor.agent.encoder.state_dict())
    agent.encoder.freeze()
    return donor.digest()
