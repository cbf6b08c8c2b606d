"""Text editing as a game. Importing this package registers its Gymnasium environments."""

from textedit_gym.envs.registration import register_environments, register_noise, register_task
from textedit_gym.errors import InputError

__all__ = ["InputError", "register_noise", "register_task"]

register_environments()
