"""`welter view` as a command and as a server. Every request goes to a server that the test has started."""

import http.client
import json
import os
import shutil
import signal
import struct
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

TESTS = Path(__file__).parents[1]
PROGRAM = Path(os.environ.get("WELTER_PROGRAM", TESTS.parent / "build/bin/welter"))

SHOT = """[shot]
frames = [1, 4]

[layers.crates]
kind = "crowd"
asset = "crate.toml"
placements = "crates.csv"
agents."c*".asset = "glob.toml"
"""
CRATE = '[asset]\nname = "crate"\n[bodies.box]\nshape = { kind = "box", size = [1, 1, 1] }\nmass = 1\n'


def welter(folder: Path, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [PROGRAM, *words], cwd=folder, env={}, capture_output=True, text=True, check=False, timeout=60
    )
    assert done.returncode == status, done.stderr
    return done


class Viewer:
    def __init__(self, report: dict[str, Any]) -> None:
        self.report = report

    def request(self, path: str, method: str = "GET", **headers: str) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.report["port"], timeout=60)
        connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        answer = response.status, response.read()
        connection.close()
        return answer

    def ask(self, what: str) -> Any:
        status, body = self.request(f"/api/{what}")
        assert status == 200, body
        return json.loads(body[4 : 4 + struct.unpack_from("<I", body)[0]])


@contextmanager
def viewing(folder: Path, *words: str, **environment: str) -> Iterator[Viewer]:
    command = [PROGRAM, "view", *words, "--json", *([] if environment else ["--no-open"])]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Viewer(json.loads(process.stdout.readline()))
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stdout.read() == ""


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "shot.toml").write_text(SHOT)
    (tmp_path / "crates.csv").write_text("name,x,y,z,asset\na,0,0,0,\nb,5,0,0,placed.toml\nc,10,0,0,placed.toml\n")
    for name in ("crate", "placed", "glob"):
        (tmp_path / f"{name}.toml").write_text(CRATE)
    shutil.copy(TESTS / "runtime/version_1/changing.wlt", tmp_path)
    welter(tmp_path, "run", "shot.toml")
    return tmp_path


def test_it_listens_on_loopback_alone_and_carries_its_page(folder: Path) -> None:
    with viewing(folder, "shot.toml") as viewer:
        port = viewer.report["port"]
        assert (viewer.report["url"], viewer.report["take"]) == (f"http://127.0.0.1:{port}/", 1)
        rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
        assert listening == [f"0100007F:{port:04X}"]
        assert b"<canvas" in viewer.request("/")[1]
        assert viewer.request("/player.wasm")[1].startswith(b"\0asm")
        assert "is in use" in welter(folder, "view", "shot.toml", "--no-open", "--port", str(port), status=2).stderr


def test_it_refuses_a_foreign_host_or_origin(folder: Path) -> None:
    with viewing(folder, "shot.toml") as viewer:
        port = viewer.report["port"]
        for path in ("/", "/api/session"):
            assert viewer.request(path, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200
            for host in ("foreign.test", f"localhost.foreign.test:{port}", f"localhost:{port}.foreign.test", ""):
                assert viewer.request(path, Host=host)[0] == 403
            for origin in ("http://foreign.test", "null", f"http://127.0.0.1:{port + 1}"):
                assert viewer.request(path, Origin=origin)[0] == 403
        assert viewer.request("/api/session", Sec_Fetch_Site="cross-site")[0] == 403
        assert viewer.request("/api/session", "POST")[0] == 405


def test_it_serves_only_what_was_opened(folder: Path) -> None:
    shutil.copy(folder / "changing.wlt", folder / "unopened.wlt")
    welter(folder, "convert", "changing.wlt", "source.abc")
    with viewing(folder, "changing.wlt", "source.abc") as viewer:
        cache, source = (file["id"] for file in viewer.ask("session")["files"])
        assert viewer.request(f"/api/cache?id={cache}") == (200, (folder / "changing.wlt").read_bytes())
        for path in (
            "/shot.toml",
            "/changing.wlt",
            f"/../{folder.name}/shot.toml",
            "/api/cache",
            "/api/cache?id=unopened.wlt",
            f"/api/cache?id={folder}/unopened.wlt",
            f"/api/cache?id={source}",
            "/api/show?id=take-1",
            "/api/show?id=other",
            *(f"/api/frame?id={source}&sample={sample}" for sample in ("-1", "1000", "1e30", "x")),
            f"/api/agent?id={source}&layer=9&agent=0",
        ):
            assert viewer.request(path)[0] == 404, path


def test_an_agents_asset_is_the_last_that_its_shot_gives_it(folder: Path) -> None:
    with viewing(folder, "shot.toml@1") as viewer:
        agents = [viewer.ask(f"agent?id=take-1&layer=0&agent={i}") for i in range(3)]
    assert [agent["asset"] for agent in agents] == ["crate.toml", "placed.toml", "glob.toml"]
    assert agents[1]["position"] == [5, 0, 0]


def test_it_compares_with_another_shot_and_lets_gc_have_the_store(folder: Path) -> None:
    shutil.copy(folder / "shot.toml", folder / "twin.toml")
    welter(folder, "run", "twin.toml", "--set", "layers.crates.agents.b.position=[6, 0, 0]")
    welter(folder, "run", "shot.toml")
    with viewing(folder, "shot.toml", "--diff", "twin.toml@1") as viewer:
        (change,) = viewer.ask("changes?id=take-2&before=other")["layers"][0]["changes"]
        assert (change["name"], change["role"], change["distance"]) == ("b", "edited", pytest.approx(1))
        viewer.ask("frame?id=take-2&sample=0")
        welter(folder, "gc", "shot.toml")
        assert [take["number"] for take in viewer.ask("session")["takes"]] == [2]
        viewer.ask("frame?id=take-2&sample=1")


def test_it_starts_the_users_browser(folder: Path) -> None:
    browser, told = folder / "browser", folder / "told"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{told}"\n')
    browser.chmod(0o755)
    with viewing(folder, "shot.toml", BROWSER=str(browser)) as viewer:
        deadline = time.monotonic() + 60
        while not (told.exists() and told.read_text()) and time.monotonic() < deadline:
            time.sleep(0.02)
        assert told.read_text() == viewer.report["url"] + "\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("missing.abc", "missing.abc"),
        ("cut.wlt", "bake it again"),
        ("shot.toml@9", "9"),
        ("shot.toml --diff 9", "9"),
        ("shot.toml shot.toml@1", "--diff"),
        ("changing.wlt --diff 1", "compares takes"),
        ("shot.toml --port 70000", "--port"),
        ("shot.toml --unit cm", "drop them"),
    ],
)
def test_bad_input_is_refused_before_anything_is_served(folder: Path, line: str, expected: str) -> None:
    (folder / "cut.wlt").write_bytes((folder / "changing.wlt").read_bytes()[:100])
    assert expected in welter(folder, "view", *line.split(), "--no-open", status=2).stderr


def test_a_running_liquid_shows_its_finished_frames(tmp_path: Path) -> None:
    pool = '[layers.pool]\nkind = "liquid"\ncell_size = 0.1\nbounds = [[0, 0, 0], [1, 1, 1]]\n'
    (tmp_path / "pool.toml").write_text(f"[shot]\nframes = [1, 90000]\n{pool}fill.box = [[0, 0, 0], [1, 0.5, 1]]\n")
    command = [PROGRAM, "run", "pool.toml", "--threads", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as run:
        try:
            run.stderr.readline()
            with viewing(tmp_path, "pool.toml") as viewer:
                for _ in range(300):
                    draft = viewer.ask("session").get("draft")
                    show = viewer.ask(f"show?id={draft['id']}") if draft else {"layers": []}
                    if show["layers"]:
                        break
                    time.sleep(0.2)
                assert [layer["name"] for layer in show["layers"]] == ["pool"]
                assert len(viewer.request(f"/api/frame?id={draft['id']}&sample=5")[1]) > 10000
        finally:
            run.kill()
