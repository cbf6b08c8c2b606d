"""Semantic linking for an environment that is already made."""

from typing import Any

import gymnasium as gym

from textedit_gym.curricula import SemanticLinking
from textedit_gym.data.links import Links
from textedit_gym.envs.single import EditEnv
from textedit_gym.errors import InputError
from textedit_gym.wrappers.base import EditWrapper


class LinkedPairs(EditWrapper):
    """Gives the environment a `SemanticLinking` curriculum with these arguments.

    The variants join the vocabulary, which changes the spaces, so this wrapper comes first.
    """

    def __init__(
        self, env: gym.Env[Any, Any], links: Links | None = None, after: int = 0, **arguments: Any
    ) -> None:
        if not isinstance(env, EditEnv) or env.curriculum is not None:
            raise InputError("LinkedPairs wraps a single environment with no wrapper or curriculum")
        self.curriculum = SemanticLinking(links, after, **arguments)
        env.follow(self.curriculum)
        super().__init__(env, after=after, **self.curriculum.arguments)
