"""Curricula decide what an episode starts from. An environment takes one as `curriculum=`."""

from textedit_gym.curricula.curriculum import Curriculum
from textedit_gym.curricula.difficulty import DifficultyCurriculum

__all__ = ["Curriculum", "DifficultyCurriculum"]
