"""Curricula decide what an episode starts from. An environment takes one as `curriculum=`."""

from textedit_gym.curricula.curriculum import Curriculum
from textedit_gym.curricula.difficulty import DifficultyCurriculum
from textedit_gym.curricula.untargeted import WithoutTargets

__all__ = ["Curriculum", "DifficultyCurriculum", "WithoutTargets"]
