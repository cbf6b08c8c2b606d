"""Curricula decide what an episode starts from. An environment takes one as `curriculum=`."""

from textedit_gym.curricula.curriculum import Curriculum
from textedit_gym.curricula.difficulty import DifficultyCurriculum
from textedit_gym.curricula.linking import SemanticLinking
from textedit_gym.curricula.untargeted import WithoutTargets
from textedit_gym.data.links import Link

__all__ = ["Curriculum", "DifficultyCurriculum", "Link", "SemanticLinking", "WithoutTargets"]
