"""The sizes and the recipe that a run's settings come to."""

from dataclasses import replace

from textedit_agents.models import AGENTS
from textedit_agents.models.agent import Preset
from textedit_agents.models.paper.agents import ActionAgent, PaperAgent
from textedit_agents.models.text.tagger import Tagger
from textedit_agents.models.writers.lexicon import learn_lexicon
from textedit_agents.models.writers.linker import Linker
from textedit_agents.recipes import REWARD_RECIPES
from textedit_agents.settings import Settings
from textedit_gym.data.noise import NOISES
from textedit_gym.errors import InputError, one_of
from textedit_gym.game.designs import slot_count
from textedit_gym.tasks.task import Task
from textedit_gym.tasks.text_edit import TextEditing

_OVERRULED = ("loss", "rollouts", "noise", "slot_weights", "learning_rate")


def choose_preset(settings: Settings, task: Task) -> Preset:
    """The preset's parts that do not apply are left out. Those that were asked for are refused."""
    name = one_of("agent", settings.agent, AGENTS)
    agent = AGENTS[name]
    presets = agent.presets | (agent.fresh_presets if settings.fresh else {})
    sizes, recipe = presets[one_of(f"the preset of {name}", settings.preset, presets)]
    if agent is Tagger and task.game.writes:
        raise InputError(
            f"the tagger edits a text, and {settings.env} has none; try --agent linker"
        )
    if settings.staged and (agent is Tagger or settings.fresh or not task.link_samples):
        raise InputError("--staged needs link samples, and goes without --fresh and the tagger")
    if agent is Linker:
        sizes = sizes | learn_lexicon(task.pairs("train"), task.game.vocabulary)
    if settings.pretrained is not None:
        if agent is not Tagger:
            raise InputError(
                f"{name} takes no --pretrained encoder; the tagger on TextEdit-v0 does"
            )
        from textedit_agents.models.text.pretrained import describe

        sizes, recipe = Tagger.pretrained_preset
        if settings.init is None:  # else the sizes are that run's
            sizes = sizes | {"pretrained": describe(str(settings.pretrained))}
    if agent is Tagger and isinstance(task, TextEditing):
        sizes = sizes | {"candidates": task.lexicon.needed, "insertion": task.lexicon.insertion}
        if settings.fresh or (settings.noise is False and task.has_noise):
            raise InputError("the tagger draws new --noise for each epoch, if it is given any")
    if settings.algorithm in REWARD_RECIPES:
        if agent.one_pass:
            raise InputError(f"{name} makes all its edits at once, so it can only be cloned")
        recipes = REWARD_RECIPES[settings.algorithm]
        rewarded = recipes.from_nothing if settings.init is None else recipes.from_a_run
        recipe = replace(rewarded, bfloat16=recipe.bfloat16)
    asked = {key: value for key in _OVERRULED if (value := getattr(settings, key)) is not None}
    recipe = replace(recipe, **asked)
    has_slots = issubclass(agent, ActionAgent)

    if agent.one_pass and (recipe.loss, recipe.rollouts) != ("expert", "none"):
        raise InputError(f"{name} makes all its edits at once, so it has no --loss or --rollouts")
    if settings.noise and not task.has_noise:
        if isinstance(task, TextEditing):
            raise InputError(f"--noise needs its kinds here: {', '.join(NOISES)}")
        raise InputError(f"the sources of {settings.env} are not token noise, so it has no --noise")
    if settings.noise and settings.fresh:
        raise InputError("--noise is for fixed pairs; --fresh already draws new sources")
    if (settings.slot_order is not None or settings.slot_weights) and not has_slots:
        raise InputError(f"{name} does not write an action slot by slot; try --agent d2")
    if settings.slot_weights and recipe.loss != "expert":
        raise InputError("--slot-weights counts errors against one action, so needs --loss expert")
    if settings.encoder is not None and not issubclass(agent, PaperAgent):
        raise InputError(
            f"{name} has no encoder to freeze; --encoder is for the paper's agents, and "
            "--pretrained names a Hugging Face encoder"
        )
    begun = settings.encoder is not None or settings.init is not None
    if not begun and issubclass(agent, PaperAgent) and agent.ablation:
        raise InputError(f"{name} is an ablation on a frozen encoder; name a d2 run with --encoder")

    if settings.slot_order is not None:
        sizes = sizes | {"slot_order": settings.slot_order.split(",")}
    # The paper weighs the slots on AES and AEC, whose actions have three.
    weighable = has_slots and recipe.loss == "expert" and slot_count(task.game.rules) == 3
    noise = recipe.noise and task.has_noise and not settings.fresh
    weights = settings.slot_weights or (recipe.slot_weights and weighable)
    recombine = recipe.recombine and task.game.writes
    return Preset(sizes, replace(recipe, noise=noise, slot_weights=weights, recombine=recombine))
