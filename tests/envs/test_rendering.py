import click
import gymnasium as gym
import numpy as np

PAIR = {"source": "2 + + 3 == 6", "target": "2 + 3 == 5"}
ACTIONS = [[2, 2, 0], [3, 4, 9], [2, 12, 0]]  # delete a +, write 5, and one that makes no sense


def frames(mode):
    env = gym.make("textedit_gym:AEC-v0", render_mode=mode)
    env.reset(options=PAIR)
    yield env.render()
    for action in ACTIONS:
        env.step(action)
        yield env.render()


def test_text_marks_the_last_edit():
    plain = [click.unstyle(frame) for frame in frames("ansi")]
    assert plain == ["2 + + 3 == 6", "2 + [] 3 == 6", "2 + 3 == [5]", "2 + 3 == 5"]


def test_human_mode_prints_each_state(capsys):
    env = gym.make("textedit_gym:AEC-v0", render_mode="human")
    env.reset(options=PAIR)
    env.step(ACTIONS[0])
    assert click.unstyle(capsys.readouterr().out) == "2 + + 3 == 6\n2 + [] 3 == 6\n"


def test_pictures_keep_their_size_and_colour_only_the_last_edit():
    pictures = np.stack(list(frames("rgb_array"))).astype(int)
    red, green = pictures[..., 0], pictures[..., 1]
    assert (red > green + 50).any(axis=(1, 2)).tolist() == [False, True, False, False]
    assert (green > red + 50).any(axis=(1, 2)).tolist() == [False, False, True, False]
    assert (pictures.max(axis=3) < 100).any(axis=(1, 2)).all()
