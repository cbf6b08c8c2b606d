"""The game in words, for language models."""

import re
from string import Formatter
from typing import Any

import gymnasium as gym
import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.errors import InputError, one_of
from textedit_gym.game import commands
from textedit_gym.game.board import text_of
from textedit_gym.wrappers.base import EditWrapper

TEMPLATE = """\
{goal}

Text: {text}
Positions: {positions}
{feedback}
End your reply with one of these actions, on a line of its own:
{actions}"""

_FIELDS = ("goal", "text", "positions", "context", "feedback", "actions", "steps_left")
_MALFORMED = "Your last reply was not an action, so nothing changed.\n"
_SENSELESS = "Your last action did not fit the text, so nothing changed.\n"
_LABEL = re.compile(r"[\s*]*(?:action|answer)[\s*]*:(?:\*\*)?", re.IGNORECASE)
_DRESSED = re.compile(r"(\*\*|`{1,3}|\"|'|)(.*?)\.?\1\.?")
_LONGEST_ACTION = 1000


class AnyText(gym.spaces.Text):
    """Samples short strings, but contains every string."""

    def __init__(self) -> None:
        super().__init__(32, min_length=0)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class TextInterface(EditWrapper):
    """The observation is a prompt, and the action a reply whose last line is like `insert 3 +`.

    A malformed reply changes nothing, uses up a step, and sets both `info["invalid_action"]` and
    `info["malformed_action"]`.
    """

    def __init__(self, env: gym.Env[Any, Any], template: str = TEMPLATE) -> None:
        super().__init__(env, template=template)
        self.require_slots()
        self.observation_space, self.action_space = AnyText(), AnyText()
        if template is TEMPLATE and self.engine.rules.context_length:
            template = template.replace("Text:", "Context: {context}\nText:")
        self._template = _checked(template)
        self._goal = env.get_wrapper_attr("task").goal
        self._actions = commands.explain(self.engine.game)
        self._nonsense = np.full(len(self.engine.slot_sizes), -1)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        _, info = self.env.reset(seed=seed, options=options)
        return self._prompt(""), info | {"malformed_action": False}

    def step(self, action: str) -> tuple[str, Any, bool, bool, dict[str, Any]]:
        parsed = self._parse(action)
        _, reward, terminated, truncated, info = self.env.step(
            self._nonsense if parsed is None else parsed
        )
        feedback = _MALFORMED if parsed is None else _SENSELESS * info["invalid_action"]
        info = info | {"malformed_action": parsed is None}
        return self._prompt(feedback), reward, terminated, truncated, info

    def expert_action(self) -> str:
        return commands.describe(self.engine.game, self.ask("expert_action"))

    def optimal_actions(self) -> list[str]:
        return [commands.describe(self.engine.game, row) for row in self.ask("optimal_actions")]

    def _parse(self, reply: str) -> Ints | None:
        if not isinstance(reply, str):
            raise InputError(f"an action must be a string here, not {type(reply).__name__}")
        line = reply.rstrip().removesuffix("\n```").rstrip().rpartition("\n")[2]
        if len(line) > _LONGEST_ACTION:
            return None
        label = _LABEL.match(line)
        line = line[label.end() if label else 0 :].strip()
        dressed = _DRESSED.fullmatch(line)
        # As it stands first, since a full stop or a quote may be the token.
        for command in (line, dressed[2] if dressed else ""):
            try:
                return commands.parse(self.engine.game, command, abbreviations=False)
            except InputError:
                continue
        return None

    def _prompt(self, feedback: str) -> str:
        game, board = self.engine.game, self.engine.board
        tokens = game.vocabulary.decode(text_of(board, 0).tolist())
        return self._template.format(
            goal=self._goal,
            text=self.engine.text(0),
            positions=" ".join([f"{index}:{token}" for index, token in enumerate(tokens)]),
            context=game.decode(board.context[0].tolist()),
            feedback=feedback,
            actions=self._actions,
            steps_left=game.rules.max_steps - int(board.steps[0]),
        )


def _checked(template: str) -> str:
    try:
        fields = [field for _, field, _, _ in Formatter().parse(template) if field is not None]
    except (ValueError, TypeError) as error:
        raise InputError(f"the template is not a format string: {error}") from None
    for field in fields:
        one_of("a field of the template", field, _FIELDS)
    return template
