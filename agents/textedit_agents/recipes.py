"""How a model is trained. Each preset has a recipe, and a run's settings may overrule parts."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

LOSSES = ("expert", "optimal")
ROLLOUTS = ("none", "guided", "dagger")


@dataclass(frozen=True)
class Recipe:
    """Older runs take the defaults of the fields that they lack, so these must not change."""

    learning_rate: float
    batch_size: int = 256  # states, or for the tagger, tokens
    weight_decay: float = 0.0
    gradient_clip: float = 5.0
    restart_epochs: int | None = None  # the cosine's period; None stretches one over the budget
    patience: int | None = None  # stop after this many epochs without a better validation score
    beta2: float = 0.999
    muon: bool = False  # for the hidden layers, in place of AdamW
    average_steps: int = 1  # validate and keep a moving average of about so many steps' weights
    bfloat16: bool = False  # multiply in it, where the hardware can
    encoder_rate: float = 1.0  # the share of the learning rate that a tagger's encoder gets

    loss: str = "expert"  # fit the expert's one action, or all optimal actions alike
    rollouts: str = "none"  # whose moves lead to the training states
    noise: bool = False  # give the train targets new token noise in each epoch
    recombine: bool = False  # swap the phrases that a writer copies, anew in each epoch
    slot_weights: bool = False  # weigh each slot's loss by its share of the errors

    options: dict[str, Any] = field(default_factory=dict)  # of an algorithm that takes a reward


_REWARDED = Recipe(
    learning_rate=3e-3,
    weight_decay=0.02,
    gradient_clip=1.0,
    beta2=0.99,
    muon=True,
    average_steps=50,
)
_GRPO = replace(_REWARDED, weight_decay=0.01, options={"sources": 256, "group_size": 8})
_PPO = replace(_REWARDED, batch_size=512, average_steps=10)
_ROLLOUTS = {"num_envs": 256, "n_steps": 16, "n_epochs": 1}


class RewardRecipes(NamedTuple):
    from_a_run: Recipe
    from_nothing: Recipe  # there is nothing to undo, and more to explore


REWARD_RECIPES = {
    "grpo": RewardRecipes(_GRPO, replace(_GRPO, learning_rate=5e-3)),
    "ppo": RewardRecipes(
        replace(_PPO, learning_rate=1e-3, options=_ROLLOUTS | {"ent_coef": 0.03}),
        replace(
            _PPO, learning_rate=5e-3, options=_ROLLOUTS | {"ent_coef": 0.06, "gae_lambda": 0.7}
        ),
    ),
}
ALGORITHMS = ("clone", *REWARD_RECIPES)
