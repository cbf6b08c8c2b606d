import csv
import hashlib
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from textedit_agents.cli import main
from textedit_gym import InputError
from textedit_gym.data.downloads import SETS, download

FILES = {"train.src": b"a\n", "train.tgt": b"b\n"}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves `jfleg` as two small files, one of them in an archive."""
    served = tmp_path / "served" / "owner" / "name" / "abc"
    served.mkdir(parents=True)
    for name, content in FILES.items():
        (served / name).write_bytes(content)
    with tarfile.open(served / "all.tar.gz", "w:gz") as archive:
        archive.add(served / "train.tgt", "in/train.tgt")
    paths = {"train.src": "train.src", "train.tgt": "all.tar.gz!in/train.tgt"}
    files = {name: [paths[name], hashlib.sha256(FILES[name]).hexdigest()] for name in FILES}
    place = {"repository": "owner/name", "commit": "abc", "files": files}
    monkeypatch.setitem(SETS, "jfleg", SETS["jfleg"] | place)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as http:
        Thread(target=http.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{http.server_port}", served
        http.shutdown()


def test_a_set_is_fetched_once_and_can_be_played(server, tmp_path, capsys):
    origin, served = server
    assert main(["download", "JFLEG", "--out", str(tmp_path), "--origin", origin]) == 0
    folder = capsys.readouterr().out.strip()
    assert main(["pairs", "TextEdit-v0", "--data", folder]) == 0
    assert capsys.readouterr().out == "a\tb\n"
    (served / "train.src").unlink()
    assert str(download("jfleg", tmp_path, origin)) == folder


@pytest.mark.parametrize("name", ["train.src", "all.tar.gz"])
def test_a_wrong_or_missing_file_is_not_saved(server, tmp_path, name):
    origin, served = server
    (served / name).write_bytes(b"tampered")
    with pytest.raises(InputError, match=f"{name} does not have the published checksum"):
        download("jfleg", tmp_path, origin)
    (served / name).unlink()
    with pytest.raises(InputError, match=r"cannot download .* 404"):
        download("jfleg", tmp_path, origin)
    assert {path.read_bytes() for path in tmp_path.glob("jfleg/*")} <= {b"a\n"}


def test_a_file_of_the_users_is_not_overwritten(server, tmp_path):
    mine = download("jfleg", tmp_path, server[0]) / "train.src"
    mine.write_text("mine")
    with pytest.raises(InputError, match="not the published file"):
        download("jfleg", tmp_path, server[0])
    assert mine.read_text() == "mine"


def test_the_list_has_the_published_origins_and_checksums(shared):
    with (shared / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.reader(file, delimiter="\t") if row[0].split("/")[0] in SETS]
    assert {row[0]: [*row[1:4], row[5]] for row in rows} == {
        f"{name}/{file}": [about["repository"], about["commit"], *entry]
        for name, about in SETS.items()
        for file, entry in about["files"].items()
    }
