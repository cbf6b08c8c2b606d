"""Runs that an earlier release stored, as today's code needs them.

Format 1 lacks some settings, whose defaults are what it did. Its weights are named as they were
before the splicer's head and D2's decoder became modules that other agents share.
"""

from torch import Tensor, nn

_MODULES = ("head.", "decoder.")


def load_weights(agent: nn.Module, weights: dict[str, Tensor]) -> None:
    """Go by the names, not the format: a resumed run may hold weights from before it resumed."""
    names = agent.state_dict().keys()
    moved = {name.partition(".")[2]: name for name in names if name.startswith(_MODULES)}
    agent.load_state_dict(
        {name if name in names else moved[name]: tensor for name, tensor in weights.items()}
    )
