import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from textedit_gym.atomic import replacing

ROOT = Path(__file__).parents[1]
IGNORED = shutil.ignore_patterns("__pycache__")


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_playing_imports_no_torch():
    program = """
import sys, gymnasium as gym, textedit_gym.demos, textedit_gym.metrics, textedit_agents.cli
env = gym.make("AES-v0")
env.reset()
env.step(env.unwrapped.expert_action())
print(*sys.modules)
"""
    assert "torch" not in python("-c", program).split()


def test_the_wheel_holds_every_module_and_nothing_else(tmp_path):
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("textedit_gym", "agents"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=IGNORED)
    python("-m", "build", "--wheel", "--no-isolation", cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info" not in name}
    packages = (tmp_path / "textedit_gym", tmp_path / "agents" / "textedit_agents")
    assert packed == {
        path.relative_to(package.parent).as_posix()
        for package in packages
        for path in package.rglob("*.*")
    }


def test_the_cache_is_used_until_anything_that_a_kernel_inlines_changes(tmp_path):
    package = shutil.copytree(ROOT / "textedit_gym", tmp_path / "textedit_gym", ignore=IGNORED)
    (package / "outer.py").write_text(
        "from textedit_gym.jit import Kernel\nfrom textedit_gym.inner import answer\n"
        "@Kernel\ndef ask(): return answer()\n"
    )
    program = (
        "from textedit_gym.outer import ask; print(ask(), len(ask._dispatcher.stats.cache_hits))"
    )
    seen = []
    for answer in (1, 1, 22):
        source = f"from textedit_gym.jit import inline\n@inline\ndef answer(): return {answer}\n"
        (package / "inner.py").write_text(source)
        environment = os.environ | {"NUMBA_BOUNDSCHECK": "0"}
        seen.append(python("-c", program, cwd=tmp_path, env=environment).split())
    assert seen == [["1", "0"], ["1", "1"], ["22", "0"]]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "file") as file:
        file.write(b"half of the new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_cache_of_an_older_release_may_name_modules_that_are_gone(tmp_path):
    package = shutil.copytree(ROOT / "textedit_gym", tmp_path / "textedit_gym", ignore=IGNORED)
    (package / "outer.py").write_text(
        "from textedit_gym.jit import Kernel\n@Kernel\ndef ask(box): return box.value\n"
    )
    for name in ("old", "new"):
        module = package / f"{name}.py"
        module.write_text("from typing import NamedTuple\nclass Box(NamedTuple): value: int\n")
        program = f"from textedit_gym import outer, {name}; print(outer.ask({name}.Box(7)))"
        assert python("-c", program, cwd=tmp_path) == "7\n"
        module.unlink()
