"""What the wrappers share."""

from typing import Any

import gymnasium as gym

from textedit_gym.envs.single import EditEnv
from textedit_gym.errors import InputError


class EditWrapper(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    def __init__(self, env: gym.Env[Any, Any], **arguments: Any) -> None:
        if not isinstance(getattr(env, "unwrapped", None), EditEnv):
            raise InputError(f"{type(self).__name__} wraps a single textedit_gym environment")
        gym.utils.RecordConstructorArgs.__init__(self, **arguments)
        gym.Wrapper.__init__(self, env)
        assert isinstance(env.unwrapped, EditEnv)
        self.engine = env.unwrapped.engine

    def ask(self, method: str) -> Any:
        """The answer of the nearest inner wrapper that has this method, or of the environment."""
        return self.env.get_wrapper_attr(method)()

    def require_slots(self) -> None:
        if not isinstance(self.env.action_space, gym.spaces.MultiDiscrete):
            raise InputError(f"{type(self).__name__} needs the environment's own actions")
