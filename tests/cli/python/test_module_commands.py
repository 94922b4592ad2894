import os
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import welter
from shapes import box
from test_fracture import BY_CROWD
from test_fracture import SHOT as CLIFF


def test_a_run_has_the_bits_and_the_report_of_the_program(project):
    take = welter.run("shot.toml", "module.abc", set={"layers.crates.substeps": 8}, frames=(1, 12), comment="-a=b")
    words = ("--set", "layers.crates.substeps=8", "--frames", "1-12", "--no-reuse")
    report = project.json("run", "shot.toml", "-o", "program.abc", *words)
    assert project.read("module.abc") == project.read("program.abc")
    assert (take.number, report["take"], take.report.keys()) == (1, 2, report.keys())
    assert welter.info(take) == project.json("info", "shot.toml@1")
    assert welter.info(take)["comment"] == "-a=b"
    assert welter.__version__ == project.json("--version")["version"]


def test_takes_carry_their_store_to_diff_export_and_bake(project):
    first = welter.run("shot.toml", store="elsewhere")
    second = welter.run("shot.toml", store="elsewhere", set={"layers.crates.agents.crate_3.position": (5, 1, 0)})
    [layer] = [each for each in welter.diff(first, second)["layers"] if each["change"] != "same"]
    assert [agent["name"] for agent in layer["agents"]] == ["crate_3"]
    assert welter.diff(first, 1)["same"]
    welter.export(first, "-two.abc", objects=["crate_1", "crate_2"], frames=range(3, 6), unit="cm")
    welter.convert("-two.abc", Path("-two.obj"), input_unit="cm", frames=4)
    assert list(project.objects("./-two.obj")) and welter.info("-two.abc")["frames"] == [3, 5]
    [cache] = welter.bake(second, "all.wlt", error=0.001, layer="crates")["caches"]
    assert cache["take"] == 2 and cache["error"]["largest"] <= 0.001
    assert not (project.folder / ".welter").exists()


@pytest.mark.parametrize(
    "words",
    [("run", "shot.toml", "--set", "layers.crates.substep=2"), ("info", "gone.abc"), ("takes", "shot.toml", "--nope")],
)
def test_bad_input_raises_the_programs_message(project, words):
    with pytest.raises(welter.InputError) as caught:
        welter.command(*words)
    assert f"error: {caught.value}" == project.refuses(*words)


def test_what_cannot_be_a_command_line_is_refused():
    for attempt in (
        lambda: welter.info("shot.toml\0.abc"),
        lambda: welter.run("shot.toml", frames=range(1, 9, 2)),
        lambda: welter.run("shot.toml", set={"shot.fps": None}),
        lambda: welter.command("view", "shot.toml"),
    ):
        with pytest.raises(welter.InputError, match="; "):
            attempt()


def test_a_failed_job_is_an_error_and_no_bad_input(project, monkeypatch):
    monkeypatch.setenv("WELTER_USD", str(project.folder / "gone"))
    with pytest.raises(welter.Error) as caught:
        welter.convert("ground.obj", "ground.usda")
    assert "gone" in str(caught.value) and not isinstance(caught.value, welter.InputError)


def test_warnings_point_at_the_caller_and_can_stop_the_job(project):
    take = welter.run("shot.toml")
    with pytest.warns(welter.InputWarning, match="only 20 to 24 are used") as caught:
        report = welter.export(take, "late.abc", frames=(20, 30))
    assert [(each.filename, str(each.message)) for each in caught] == [(__file__, report["warnings"][0])]
    with warnings.catch_warnings(action="error"), pytest.raises(welter.InputWarning):
        welter.export(take, "never.abc", frames=(20, 30), progress=lambda *_: None)
    assert "never.abc" not in project.listing()


def test_progress_comes_on_the_calling_thread_and_a_stopped_run_is_carried_on(project):
    class Enough(Exception):
        pass

    heard = []

    def stop_half_way(task, done, total):
        heard.append(threading.current_thread())
        if task == "simulating crates" and done > total / 2:
            raise Enough

    with pytest.raises(Enough):
        welter.run("shot.toml", "resumed.abc", frames=(1, 100), progress=stop_half_way)
    assert len(heard) > 40 and set(heard) == {threading.current_thread()}
    assert "resumed.abc" not in project.listing()
    take = welter.run("shot.toml", "resumed.abc", frames=(1, 100))
    assert (take.number, take.report["layers"][1]["reuse"]["takes"]) == (1, [0])
    welter.run("shot.toml", "whole.abc", frames=(1, 100), reuse=False)
    assert project.read("resumed.abc") == project.read("whole.abc")


def test_ctrl_c_stops_a_run_that_has_no_callback(project):
    # The other thread can send the signal only if the run has let go of the GIL.
    script = """if True:
        import os, pathlib, signal, threading, time, welter
        def interrupt():
            while not pathlib.Path(".welter").exists():
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            welter.run("shot.toml", frames=(1, 900000))
        except KeyboardInterrupt:
            print(welter.run("shot.toml").number)
    """
    variables = {"PYTHONPATH": str(Path(welter.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | variables,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "1\n", "")


def test_two_shots_run_at_once_and_keep_their_bits(project):
    project.write("moon.toml", project.read("shot.toml").decode().replace("fps = 24", "gravity = [0, -1.6, 0]"))
    meeting = threading.Barrier(2, timeout=60)

    def run(name):
        def meet(task, done, _):
            if task == "simulating crates" and done == 12:
                meeting.wait()

        welter.run(f"{name}.toml", f"{name}.abc", progress=meet, threads=1 if name == "moon" else 2)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, ["shot", "moon"]))
    for name in ("shot", "moon"):
        project.run("run", f"{name}.toml", "-o", "alone.abc", "--no-reuse")
        assert project.read(f"{name}.abc") == project.read("alone.abc")


def test_usd_stays_in_its_helper():
    script = """if True:
        import pathlib, welter
        welter.convert("ground.obj", "ground.usda")
        print(welter.read("ground.usda").find(kind="mesh")[0].world_positions().max())
        print("libusd" in pathlib.Path("/proc/self/maps").read_text())
    """
    variables = {"PYTHONPATH": str(Path(welter.__file__).parents[1])}
    assert subprocess.check_output([sys.executable, "-c", script], env=variables, text=True) == "20.0\nFalse\n"


def test_a_solid_and_the_crowd_that_loads_it_let_go_of_the_store(project):
    project.write("plank.obj", box("plank", (0, -1, 0), (6, 0, 2)))
    project.write("cliff.toml", CLIFF.replace("[1, 40]", "[1, 2]"))
    welter.command("run", "cliff.toml", set=[BY_CROWD])
    project.run("gc", "cliff.toml")
