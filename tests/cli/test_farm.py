"""`welter farm` on real Dask clusters, all on this machine's loopback address."""

import json
import shlex
import signal
import struct
import subprocess
import sys
import time

import psutil
import pytest
from project import PROGRAM

WATER = """
[layers.water]
kind = "liquid"
cell_size = 0.2
bounds = [[0, -1, 0], [2, 2, 1]]
fill = { box = [[0, 0, 0], [0.8, 1, 1]] }
colliders = ["ground"]
"""


@pytest.fixture
def yard(project):
    """Crates that fall into rows of heaps, which join; and a liquid that has nothing to do with them."""
    rows = [f"crate_{i},{i % 12 * 0.62 + i // 48 * 0.3},{0.5 + i // 48 * 0.7},{i // 12 % 4 * 2}" for i in range(144)]
    project.write("crates.csv", "name,x,y,z\n" + "\n".join(rows))
    project.edit("shot.toml", "[1, 24]", "[1, 40]")
    project.write("wet.toml", project.read("shot.toml").decode() + WATER)
    return project


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """A running cluster, whose workers know neither welter's modules nor the shot's folder. Gives its file."""
    folder = tmp_path_factory.mktemp("cluster")
    script = """if True:
        import sys
        from distributed import Client, LocalCluster
        free = "127.0.0.1:0"
        with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1",
                          dashboard_address=free, worker_dashboard_address=free) as cluster, Client(cluster) as client:
            client.write_scheduler_file("scheduler.json")
            print(flush=True)
            sys.stdin.read()
    """
    with subprocess.Popen(
        [sys.executable, "-I", "-c", script], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as cluster:
        assert cluster.stdout.readline()
        yield psutil.Process(cluster.pid), str(folder / "scheduler.json")


def exported(project, take, *flags):
    project.run("export", take, "-o", "out.abc", *flags)
    return project.read("out.abc")


def run_alone(project, shot, *flags):
    project.run("run", shot, "--store", "alone", "-o", "alone.abc", *flags)
    return project.read("alone.abc")


def farm_with_a_death(project, victims, *words):
    """The first welter to tell of its progress is killed before Dask hears of it, so its job cannot have ended.

    Gives the answer, and the processes that did jobs with their parents.
    """
    program, helper = shlex.quote(str(PROGRAM)), shlex.quote(str(PROGRAM.with_name("welter-farm")))
    project.write("helper", f'#!/bin/sh\nexec {helper} "$@" "--program=$PWD/mortal"\n')
    project.write(
        "mortal",
        f"""#!/bin/bash
        echo $$ $PPID >> processes
        [ ! -e half_typed ] || echo "oops = " >> wet.toml
        mkdir killed 2> /dev/null || exec {program} "$@"
        exec {program} "$@" > >(read -rn 1; kill -KILL {victims})
        """,
    )
    for name in ("helper", "mortal"):
        (project.folder / name).chmod(0o755)
    environment = {"WELTER_FARM": project.folder / "helper"}
    farm = subprocess.run(
        [PROGRAM, "farm", *words, "--json"], cwd=project.folder, env=environment, capture_output=True, check=False
    )
    assert farm.returncode == 0, farm.stderr
    assert "killed" in project.listing()
    return json.loads(farm.stdout), {int(word) for word in project.read("processes").split()}


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def drafts(project):
    return [name for name in project.listing() if name.endswith(".draft")]


def was_simulated_twice(answer):
    return any("simulated again" in note for note in answer["notes"])


def test_a_local_cluster_has_the_bits_of_a_run_even_if_a_worker_is_killed_and_the_shot_edited(yard):
    whole = yard.read("wet.toml").decode()
    yard.write("half_typed", "")
    answer, processes = farm_with_a_death(yard, "$PPID $$", "wet.toml", "--workers", "2", "-o", "farm.abc")
    assert b"oops" in yard.read("wet.toml")
    yard.write("wet.toml", whole)
    assert yard.read("farm.abc") == run_alone(yard, "wet.toml")
    assert answer["take"] == 1
    assert [layer["reuse"]["simulated_frames"] for layer in answer["layers"][1:]] == [[1, 40], [1, 40]]
    assert not was_simulated_twice(answer)
    assert not drafts(yard)
    assert not any(map(is_running, processes))


def test_a_running_cluster_shares_a_crowd_and_then_a_note(yard, scheduler):
    file = scheduler[1]
    farm_with_a_death(yard, "$$", "shot.toml", "--scheduler", file, "--workers", "4")
    assert exported(yard, "shot.toml") == run_alone(yard, "shot.toml")

    note = ("--set", 'crates.agents."crate_1*".heading=20')
    reuse = yard.json("farm", "shot.toml", "--scheduler", file, *note)["layers"][1]["reuse"]
    assert reuse["takes"] == [1]
    assert exported(yard, "shot.toml") == run_alone(yard, "shot.toml", *note)
    # No worker is left to hold the store.
    assert yard.json("gc", "shot.toml")["removed"] == [1]
    assert exported(yard, "shot.toml") == yard.read("alone.abc")


def test_wedges_give_a_take_for_each_combination_and_one_sheet(yard, scheduler):
    # The sky is quick to draw.
    yard.edit("wet.toml", "look_at = [1, 1, 0]", "look_at = [0, 30, 20]")
    sweeps = ("--wedge", "crates.velocity=[0, 0, 0],[3, 0, 0]", "--wedge", "crates.friction=0.1, 0.9")
    answer = yard.json("farm", "wet.toml", "--scheduler", scheduler[1], "--frames", "1-12", *sweeps)
    assert [(each["take"], each["set"]) for each in answer["wedges"]] == [
        (1, ["crates.velocity=[0, 0, 0]", "crates.friction=0.1"]),
        (2, ["crates.velocity=[0, 0, 0]", "crates.friction=0.9"]),
        (3, ["crates.velocity=[3, 0, 0]", "crates.friction=0.1"]),
        (4, ["crates.velocity=[3, 0, 0]", "crates.friction=0.9"]),
    ]
    # The liquid is simulated once.
    assert [each["layers"][2]["reuse"]["simulated_frames"] for each in answer["wedges"]] == [[1, 12], None, None, None]
    third = [word for each in answer["wedges"][2]["set"] for word in ("--set", each)]
    assert exported(yard, "wet.toml@3") == run_alone(yard, "wet.toml", "--frames", "1-12", *third)
    assert struct.unpack(">II", yard.read(answer["output"])[16:24]) == (5 * 404 + 4, 4 * 251 + 4)
    assert not was_simulated_twice(answer)
    assert not drafts(yard)


def test_a_solver_that_fails_names_its_wedge(yard, scheduler):
    sweep = ("--layer", "water", "--frames", "1-3", "--wedge", "water.gravity=[0,-9,0],[0,-1e9,0]")
    said = yard.run("farm", "wet.toml", "--scheduler", scheduler[1], *sweep, status=1).stderr
    assert "kept as take 1, marked incomplete" in said
    assert "error: with water.gravity=[0,-1e9,0]: water stopped" in said


def test_an_interrupted_farm_stops_its_workers(yard, scheduler):
    cluster, file = scheduler
    with yard.start("farm", "wet.toml", "--scheduler", file, "--layer", "water", "--frames", "1-100000") as farm:
        while not (workers := cluster.children()):
            assert farm.poll() is None, farm.stderr.read()
            time.sleep(0.05)
        farm.send_signal(signal.SIGINT)
        farm.communicate()
    assert farm.returncode == -signal.SIGINT
    assert psutil.wait_procs(workers, timeout=60)[1] == []
    assert not [name for name in yard.listing() if name.endswith(".take")]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--wedge", "crates.friction"], "has no values"),
        (["--wedge", "crates.friction=1,,2"], "empty value"),
        (["--wedge", "crates.frction=1,2"], "friction"),
        (["--wedge", "crates.friction=1,-2"], "-2"),
        (["--wedge", "crates.seed=1,2", "--wedge", "crates.seed=3"], "twice"),
        (["--wedge", "crates.seed=" + ",".join(map(str, range(65)))], "over 64"),
        (["--wedge", "crates.seed=1,2", "-o", "out.abc"], ".png"),
        (["--workers", "0"], "--workers"),
    ],
)
def test_bad_flags_are_refused_before_any_work(project, flags, said):
    assert said in project.refuses("farm", "shot.toml", *flags)


def test_a_key_is_not_swept_twice_in_two_spellings(yard):
    sweeps = ("--wedge", "crates.friction=0.2", "--wedge", "layers.crates.Friction=0.4,0.5")
    assert "swept twice" in yard.refuses("farm", "shot.toml", *sweeps)
