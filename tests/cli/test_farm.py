"""`welter farm` on real Dask clusters, all on this machine's loopback address."""

import json
import os
import signal
import struct
import subprocess
import sys
import time

import psutil
import pytest

# Long enough for a worker to be killed at its job.
SLOW = ("--set", "crates.substeps=200")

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


def busy_worker(farm, below):
    """The first welter that does jobs for a process and has simulated for a while."""
    while farm.poll() is None:
        for process in below.children(recursive=True):
            try:
                if process.cmdline()[1:] == ["farm-worker"] and sum(process.cpu_times()[:2]) > 0.03:
                    return process
            except psutil.Error:
                pass
        time.sleep(0.03)
    raise AssertionError(farm.stderr.read())


def test_a_local_cluster_has_the_bits_of_a_run_even_if_a_worker_is_killed(yard):
    with yard.start("farm", "wet.toml", "--workers", "2", "-o", "farm.abc", "--json", *SLOW) as farm:
        program = busy_worker(farm, psutil.Process(farm.pid))
        family = psutil.Process(farm.pid).children(recursive=True)
        os.kill(program.ppid(), signal.SIGKILL)
        program.kill()
        stdout, stderr = farm.communicate()
    assert farm.returncode == 0, stderr
    assert yard.read("farm.abc") == run_alone(yard, "wet.toml", *SLOW)
    answer = json.loads(stdout)
    assert answer["take"] == 1
    assert not any(layer["reuse"]["simulated_frames"] is None for layer in answer["layers"][1:])
    assert not [name for name in yard.listing() if name.endswith(".draft")]
    assert psutil.wait_procs(family, timeout=10)[1] == []


def test_a_running_cluster_shares_a_crowd_and_then_a_note(yard, scheduler):
    cluster, file = scheduler
    with yard.start("farm", "shot.toml", "--scheduler", file, "--workers", "4", *SLOW) as farm:
        busy_worker(farm, cluster).kill()
        stderr = farm.communicate()[1]
    assert farm.returncode == 0, stderr
    assert exported(yard, "shot.toml") == run_alone(yard, "shot.toml", *SLOW)

    note = (*SLOW, "--set", 'crates.agents."crate_1*".heading=20')
    reuse = yard.json("farm", "shot.toml", "--scheduler", file, *note)["layers"][1]["reuse"]
    assert reuse["takes"] == [1]
    assert exported(yard, "shot.toml") == run_alone(yard, "shot.toml", *note)
    # No worker is left to hold the store.
    assert yard.json("gc", "shot.toml")["removed"] == [1]
    assert exported(yard, "shot.toml") == yard.read("alone.abc")


def test_wedges_give_a_take_for_each_combination_and_one_sheet(yard, scheduler):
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
    assert not [name for name in yard.listing() if name.endswith(".draft")]


def test_an_interrupted_farm_stops_its_workers(yard, scheduler):
    cluster, file = scheduler
    with yard.start("farm", "shot.toml", "--scheduler", file, "--set", "crates.steps=1000") as farm:
        worker = busy_worker(farm, cluster)
        farm.send_signal(signal.SIGINT)
        farm.communicate()
    assert farm.returncode == -signal.SIGINT
    assert psutil.wait_procs([worker], timeout=20)[1] == []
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
