"""The public benchmark sets, fetched from their authors' repositories and checked."""

import hashlib
import json
import tarfile
from functools import cache
from http.client import HTTPException
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from textedit_gym.atomic import replacing
from textedit_gym.errors import InputError, one_of

ORIGIN = "https://raw.githubusercontent.com"
SETS: dict[str, Any] = json.loads(Path(__file__).with_name("sets.json").read_bytes())
"""Each file has its path in the repository, with `!` before an archive's member, and SHA-256."""

_LARGEST = 2**26  # bytes; far above any of the files
_SECONDS = 60


def download(name: str, folder: str | PathLike[str] = "data", origin: str = ORIGIN) -> Path:
    """Put a set into `folder/name`, and return that. Files that are there already are checked."""
    wanted = SETS[one_of("the set", name, SETS)]
    place, get = Path(folder).expanduser() / name, cache(_get)
    base = f"{origin.rstrip('/')}/{wanted['repository']}/{wanted['commit']}"
    for file, (path, checksum) in wanted["files"].items():
        if (place / file).exists():
            if _checksum((place / file).read_bytes()) != checksum:
                raise InputError(f"{place / file} is not the published file; move it away first")
            continue
        path, _, member = path.partition("!")
        content = get(url := f"{base}/{path}")
        if member:
            content = _extracted(content, member)
        if _checksum(content) != checksum:
            raise InputError(f"{url} does not have the published checksum, so {file} was not saved")
        place.mkdir(parents=True, exist_ok=True)
        with replacing(place / file) as saved:
            saved.write(content)
    return place


def _get(url: str) -> bytes:
    try:
        with urlopen(url, timeout=_SECONDS) as response:
            return bytes(response.read(_LARGEST))
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot download {url}: {error}") from None


def _extracted(archive: bytes, member: str) -> bytes:
    """Nothing, if the archive is damaged. No path in it is ever written to."""
    try:
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            found = files.extractfile(member)
            return found.read(_LARGEST) if found else b""
    except (tarfile.TarError, KeyError, EOFError, OSError):
        return b""


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
