"""Runs that an earlier release stored, as today's code needs them.

Formats 1 and 2 lack some settings, whose defaults are what they did. The weights of format 1 are
named as they were before the splicer's head and D2's decoder became modules that agents share.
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
