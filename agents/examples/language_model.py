"""Let a language model play: `python language_model.py COMMAND...`.

The command gets each prompt on standard input, and prints its reply. Without one, the expert plays.
"""

import subprocess
import sys

import gymnasium as gym

from textedit_gym.wrappers import TextInterface

EPISODES, COMMAND = 3, sys.argv[1:]

env = TextInterface(gym.make("AOR-v0", num_integers=3, num_pairs=100, max_steps=6))


def reply_to(prompt: str) -> str:
    if not COMMAND:
        return env.expert_action()
    return subprocess.run(COMMAND, input=prompt, capture_output=True, text=True, check=True).stdout


solved = malformed = 0
for seed in range(EPISODES):
    prompt, info = env.reset(seed=seed)
    terminated = truncated = False
    while not (terminated or truncated):
        prompt, _, terminated, truncated, info = env.step(reply_to(prompt))
        malformed += info["malformed_action"]
    solved += info["is_success"]
print(f"solved {solved} of {EPISODES}, with {malformed} malformed replies")
