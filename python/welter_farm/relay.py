"""Passes welter's jobs to a cluster, and what comes of them back."""

import functools
import os
import pickle
import queue
import socket
import threading
import uuid
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn

import cloudpickle
import dask.config
from distributed import Client, Future, KilledWorker, LocalCluster

from welter_farm import message, worker

# Seconds in which a scheduler must answer.
PATIENCE = 10
# Its workers only wait on welter, and Dask's watch on itself would take processor time from that.
QUIET = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.memory.monitor-interval": "5s",
}
LOST = "the scheduler has gone, or has dropped the farm's jobs; run again to carry on"


class ByValue:
    """A function that reaches a worker with its code. Dask would send only the name of its module."""

    def __init__(self, function: Callable[..., object]) -> None:
        for module in (message, worker):
            cloudpickle.register_pickle_by_value(module)
        self.function = function
        self.pickled = cloudpickle.dumps(function)

    def __call__(self, *arguments: object) -> object:
        return self.function(*arguments)

    def __reduce__(self) -> tuple[object, ...]:
        return pickle.loads, (self.pickled,)


class Relay:
    def __init__(self, link: socket.socket, arguments: Namespace) -> None:
        self.link = link
        self.arguments = arguments
        self.sending = threading.Lock()
        self.is_over = threading.Event()
        self.is_connected = False
        # None ends them.
        self.jobs: queue.SimpleQueue[tuple[int, int, bytes] | None] = queue.SimpleQueue()
        self.futures: dict[int, Future] = {}

    def send(self, kind: int, number: int, body: bytes = b"") -> None:
        with self.sending, suppress(OSError):
            self.link.sendall(message.packed(kind, number, body))

    def give_up(self, reason: str) -> NoReturn:
        """At once: closing a client in good order would wait for a scheduler that is not there."""
        self.send(message.FAILED, 0, os.fsencode(reason))
        os._exit(1)

    def listen(self) -> None:
        """Until welter sends anything but a job, or goes."""
        with suppress(EOFError, ConnectionError):
            while (job := message.receive(self.link.recv))[0] in (message.LAYER, message.SHARE):
                self.jobs.put(job)
        if self.arguments.scheduler and not self.is_connected:
            os._exit(0)
        self.is_over.set()
        self.jobs.put(None)

    def connect(self, stack: ExitStack, local_workers: int) -> Client:
        address = self.arguments.scheduler
        if not address:
            stack.enter_context(dask.config.set(QUIET))
            # A scheduler runs whatever it is sent, so this one has keys that no other user of the machine can know.
            cluster = LocalCluster(
                n_workers=local_workers,
                threads_per_worker=1,
                host="127.0.0.1",
                security=True,
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                memory_limit=0,
            )
            client: Client = Client(stack.enter_context(cluster))
            return client
        try:
            if "://" not in address and Path(address).is_file():
                client = Client(scheduler_file=address, timeout=PATIENCE)
            elif ":" in address:
                client = Client(address, timeout=PATIENCE)
            else:
                raise ValueError("it has no port, and is no file")
        except (OSError, ValueError, TypeError) as error:
            self.give_up(
                f"--scheduler: {address} does not answer ({error}); give the address that `dask scheduler` prints, or "
                "its --scheduler-file"
            )
        return client

    def count_workers(self, client: Client) -> None:
        """Workers of a batch system come and go."""
        while True:
            with suppress(Exception):
                count = sum(client.nthreads().values())
                if count == 0:
                    self.send(message.NOTE, 0, b"the cluster has no workers; waiting for one")
                self.send(message.WORKERS, self.arguments.workers or count)
            if self.is_over.wait(2):
                return

    def report(self, number: int, future: Future) -> None:
        try:
            kind, body = future.result()
        except KilledWorker:
            kind, body = message.FAILED, b"one job has ended several workers; give them more memory or more time"
        except CancelledError:
            kind, body = message.FAILED, LOST.encode()
        except BaseException as error:
            kind, body = message.FAILED, f"the cluster has failed ({error!r}); run again to carry on".encode()
        self.send(kind, number, body)
        self.futures.pop(number, None)

    def next_job(self, client: Client) -> tuple[int, int, bytes] | None:
        while client.status == "running":
            if self.is_over.is_set():
                return None
            with suppress(queue.Empty):
                return self.jobs.get(timeout=0.5)
        self.give_up(LOST)

    def serve(self) -> None:
        threading.Thread(target=self.listen, daemon=True).start()
        given = self.arguments
        local_workers = given.workers or max(2, len(os.sched_getaffinity(0)) // (given.threads or 4))
        if not given.scheduler:
            self.send(message.WORKERS, local_workers)
        session = worker.Session(
            name=f"welter-{uuid.uuid4().hex}",
            program=given.program,
            folder=str(Path.cwd()),
            variables={name: os.environ[name] for name in given.variable if name in os.environ},
            threads=given.threads,
            neighbours=1 if given.scheduler else local_workers,
        )
        perform = ByValue(functools.partial(worker.perform, session))
        with ExitStack() as stack:
            client = stack.enter_context(self.connect(stack, local_workers))
            self.is_connected = True
            client.subscribe_topic(session.name, lambda event: self.send(*event[1]))
            if given.scheduler:
                threading.Thread(target=self.count_workers, args=[client], daemon=True).start()
            while job := self.next_job(client):
                future = self.futures[job[1]] = client.submit(perform, *job, key=f"{session.name}-{job[1]}")
                future.add_done_callback(functools.partial(self.report, job[1]))
            with suppress(Exception):
                client.cancel(list(self.futures.values()))
                client.run(ByValue(worker.dismiss), session.name, on_error="ignore")
