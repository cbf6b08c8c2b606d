"""Taking a folder for a run, without harming whatever else may be in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock, Timeout

from textedit_agents.manifest import ADDITIONS, MANIFEST, Manifest
from textedit_gym.atomic import PARTIAL
from textedit_gym.errors import InputError

_LOCK = ".lock"
_DIGESTS = {"pairs": "other pairs", "encoder": "another encoder", "init": "another start"}


@contextmanager
def claim(folder: Path, wanted: Manifest) -> Iterator[Manifest]:
    """Hold a folder that is new, empty, or has this very run. Yield the run's manifest."""
    _inspect(folder, wanted)  # before the lock, which would leave a file in a stranger's folder
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / _LOCK, timeout=0).acquire()
    except Timeout:
        raise InputError(f"another process is training in {folder}") from None
    with held:
        manifest = _inspect(folder, wanted)
        for leftover in folder.glob(f".*{PARTIAL}"):
            leftover.unlink()
        if not manifest.finished:
            manifest.write(folder)
        yield manifest


def _inspect(folder: Path, wanted: Manifest) -> Manifest:
    advice = "choose another folder"
    if not (folder / MANIFEST).exists():
        if folder.exists() and not (folder.is_dir() and all(map(_is_ours, folder.iterdir()))):
            raise InputError(f"{folder} exists and is neither empty nor a run; {advice}")
        return wanted
    stored = Manifest.read(folder)
    theirs, ours = _identity(stored), _identity(wanted)
    for name, value in ours.items():
        if theirs.get(name) != value:
            difference = _DIGESTS.get(name, f"{name} {theirs.get(name)}")
            raise InputError(f"{folder} holds another run, with {difference}; {advice}")
    return replace(stored, settings=wanted.settings, data=wanted.data)


def _is_ours(path: Path) -> bool:
    return path.name == _LOCK or path.match(f".{MANIFEST}.*{PARTIAL}")


def _identity(manifest: Manifest) -> dict[str, object]:
    """What makes two runs the same. Their data, and the runs that they build on, may have moved."""
    settings = asdict(manifest.settings)
    arguments = settings.pop("arguments") | dict.fromkeys(["data", *ADDITIONS])
    digests = {"encoder": manifest.encoder_digest, "init": manifest.init_digest}
    return {**settings, "pairs": manifest.fingerprint, **digests, **arguments}
