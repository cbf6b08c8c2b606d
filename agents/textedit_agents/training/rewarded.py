"""What the algorithms that learn from a reward share."""

from textedit_agents.manifest import Manifest
from textedit_agents.models import Agent
from textedit_agents.training.learner import Learner, Progress
from textedit_gym.curricula import Curriculum, DifficultyCurriculum, WithoutTargets
from textedit_gym.rewards import Reward
from textedit_gym.tasks.task import Task


class RewardLearner(Learner):
    """An epoch is as many sources as the train split has."""

    def __init__(self, manifest: Manifest, task: Task, agent: Agent) -> None:
        super().__init__(manifest, task, agent)
        assert self.settings.reward is not None
        self.reward_name = self.settings.reward
        self.reward = Reward(self.reward_name, task.game)
        self.curriculum: Curriculum | None = None
        if self.settings.curriculum:
            self.curriculum = DifficultyCurriculum()
        elif not self.reward.needs_target:
            self.curriculum = WithoutTargets()
        self._sources = len(task.pairs("train"))

    def begin(self, progress: Progress, quiet: bool) -> None:
        if isinstance(self.curriculum, DifficultyCurriculum) and progress.level is not None:
            self.curriculum.level = progress.level

    def epochs(self, progress: Progress) -> float:
        return progress.epoch + progress.batch / self._sources

    def report(self, progress: Progress) -> dict[str, float]:
        figures = {"reward": progress.reward_sum / progress.episodes} if progress.episodes else {}
        progress.reward_sum, progress.episodes = 0.0, 0
        return figures | self._level(progress)

    def count(
        self, progress: Progress, sources: int, episodes: int, steps: int, reward: float
    ) -> dict[str, float]:
        """Note what a step has played, and return its figures."""
        epochs, progress.batch = divmod(progress.batch + sources, self._sources)
        progress.epoch += epochs
        progress.samples += steps
        progress.episodes += episodes
        progress.reward_sum += reward
        if isinstance(self.curriculum, DifficultyCurriculum):
            progress.level = self.curriculum.level
        means = (
            {"reward": reward / episodes, "episode_length": steps / episodes} if episodes else {}
        )
        return means | self._level(progress)

    def _level(self, progress: Progress) -> dict[str, float]:
        return {} if progress.level is None else {"level": progress.level}
