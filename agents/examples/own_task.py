"""A task of your own: put the words in order. It also serves as a plug-in:

textedit --plugin own_task.py train Sorting-v0 --minutes 1 --out run
"""

from itertools import permutations
from typing import Any

import gymnasium as gym

import textedit_gym

WORDS = ["ant", "bee", "cat", "dog", "elk", "fox", "gnu", "hen"]


def is_sorted(text: str, source: str) -> bool:
    return text.split() == sorted(source.split())


pairs = [(" ".join(words), " ".join(sorted(words))) for words in permutations(WORDS, 3)]
textedit_gym.register_task("Sorting-v0", pairs, verifier=is_sorted, goal="Sort the words.")

if __name__ == "__main__":
    env: Any = gym.make("Sorting-v0", reward="verifier", render_mode="human")
    env.reset(options={"source": "dog ant cat", "target": "ant cat dog"})
    terminated = False
    while not terminated:
        _, reward, terminated, _, _ = env.step(env.expert_action())
    print(f"reward {reward}")
