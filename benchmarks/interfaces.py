"""Time rewards, wrappers and the `VecEnv` beside their peers: `python -m benchmarks.interfaces`."""

import json
import time
from pathlib import Path
from typing import Any

import click
import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecEnvWrapper

from benchmarks.speed import COPIES, Job, race, replay, single_replay, vector_replay
from textedit_agents.models import untrained
from textedit_agents.recipes import REWARD_RECIPES
from textedit_agents.sb3 import EditPolicy, EditVecEnv
from textedit_gym.arrays import Tokens
from textedit_gym.curricula import DifficultyCurriculum
from textedit_gym.rewards import batched
from textedit_gym.tasks import ARITHMETIC, load_task
from textedit_gym.wrappers import FlatActions, TextInterface

SB3_COPIES, SB3_STEPS, PEER_STEPS = 256, 500, 20


def of_texts(text: str) -> int:
    return len(text)


@batched
def of_ids(text_ids: Tokens) -> Any:
    return np.count_nonzero(text_ids, axis=1)


VARIANTS: dict[str, dict[str, Any]] = {
    "success": {},
    "shaping": {"reward": "shaping"},
    "verifier": {"reward": "verifier"},
    "a function of texts": {"reward": of_texts},
    "a batched function of ids": {"reward": of_ids},
    "curriculum": {"curriculum": DifficultyCurriculum(2, window=10**9)},
}


def sb3_replay(envs: VecEnv, choose: Any, steps: int) -> Job:
    def play(actions: Any) -> None:
        envs.seed(0)
        envs.reset()
        for batch in actions:
            envs.step(batch)

    return replay(play, choose, steps)


def peers() -> dict[str, Job]:
    random = np.random.default_rng(0)
    native = gym.make_vec("CartPole-v1", COPIES, vectorization_mode="vector_entry_point")
    dummy = DummyVecEnv([lambda: gym.make("CartPole-v1")] * SB3_COPIES)
    return {
        "single": single_replay(gym.make("CartPole-v1"), lambda: int(random.integers(2))),
        "vector": vector_replay(native, lambda: random.integers(2, size=COPIES)),
        "VecEnv": sb3_replay(dummy, lambda: random.integers(2, size=SB3_COPIES), PEER_STEPS),
    }


def ours(env_id: str, arguments: dict[str, Any]) -> dict[str, Job]:
    single: Any = gym.make(env_id, **arguments)
    vector: Any = gym.make_vec(env_id, COPIES, **arguments)
    sb3 = EditVecEnv(env_id, SB3_COPIES, **arguments)
    return {
        "single": single_replay(single, single.expert_action),
        "vector": vector_replay(vector, vector.expert_actions),
        "VecEnv": sb3_replay(sb3, lambda: np.stack(sb3.env_method("expert_action")), SB3_STEPS),
    }


class Stopwatch(VecEnvWrapper):
    seconds = 0.0

    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        start = time.perf_counter()
        result = self.venv.step_wait()
        self.seconds += time.perf_counter() - start
        return result


def share_of_ppo(env_id: str, setting: dict[str, Any]) -> float:
    """With one pass over each roll-out, which leaves the environment its largest share."""
    recipe = REWARD_RECIPES["ppo"].from_nothing
    options = dict(recipe.options)
    inner = EditVecEnv(env_id, options.pop("num_envs"), **setting)
    envs, agent = Stopwatch(inner), {"agent": untrained(inner.task.game)}
    model = PPO(EditPolicy, envs, batch_size=recipe.batch_size, policy_kwargs=agent, **options)
    model.learn(1)
    envs.seconds, start = 0.0, time.perf_counter()
    model.learn(40_000)
    return envs.seconds / (time.perf_counter() - start)


@click.command(help=__doc__)
@click.option("--integer-size", type=int, help="Another N than the paper's.")
@click.option("--num-integers", type=int, help="Another L.")
@click.option("--rounds", default=5, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), help="Keep the figures in this JSON file.")
def main(rounds: int, out: Path | None, **setting: int | None) -> None:
    torch.set_num_threads(1)
    theirs = peers()
    results: dict[str, dict[str, float]] = {}

    def compare(row: str, env_id: str, kind: str, job: Job) -> None:
        timing = race(rounds, ours=job, peer=theirs[kind])
        steps = SB3_STEPS / PEER_STEPS if kind == "VecEnv" else 1
        results.setdefault(row, {})[env_id] = steps * timing["peer"] / timing["ours"]

    for env_id in ARITHMETIC:
        for name, variant in VARIANTS.items():
            if name != "verifier" or load_task(env_id).game.verifier:
                for kind, job in ours(env_id, setting | variant).items():
                    compare(f"{kind}, {name}", env_id, kind, job)
        for wrapper in (FlatActions, TextInterface):
            env: Any = wrapper(gym.make(env_id, **dict[str, Any](setting)))
            job = single_replay(env, env.expert_action)
            compare(f"single, {wrapper.__name__}", env_id, "single", job)
        results.setdefault("share of PPO's time", {})[env_id] = share_of_ppo(env_id, setting)

    click.echo(f"| | {' | '.join(ARITHMETIC)} |\n|{'---|' * (len(ARITHMETIC) + 1)}")
    for row, found in sorted(results.items(), key=lambda item: item[0].partition(",")[0]):
        form = "{:.1%}" if row.startswith("share") else "{:.3g}x"
        cells = (form.format(found[env_id]) if env_id in found else "" for env_id in ARITHMETIC)
        click.echo(f"| {row} | {' | '.join(cells)} |")
    if out:
        out.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
