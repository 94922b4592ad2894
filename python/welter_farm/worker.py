"""What runs on a Dask worker. It travels there by value, so a worker needs only Dask and the program welter."""

import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
from dataclasses import dataclass

from distributed import Worker, get_worker

from welter_farm import message

TRIES = 3


@dataclass
class Session:
    """What all jobs of one farm have in common."""

    name: str
    program: str
    folder: str
    variables: dict[str, str]
    # For each job, or 0 for as many as suit.
    threads: int
    # Those that share each machine, as far as is known.
    neighbours: int


class JobError(Exception):
    """The text is for the user."""


class Program:
    """One welter that does jobs. It keeps a crowd in memory from each share to the next."""

    def __init__(self, session: Session) -> None:
        program = shutil.which(session.program) or shutil.which("welter")
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self.process = subprocess.Popen(
                [program or session.program, "farm-worker"],
                cwd=session.folder,
                env=os.environ | session.variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.errors,
                bufsize=0,
            )
        except OSError as error:
            raise JobError(
                f"the worker on {socket.gethostname()} cannot use {error.filename} ({error.strerror}); all of a farm "
                "must see the shot's folder at one path, and have welter there or on its PATH"
            ) from None

    def perform(self, job: bytes, number: int, session: Session, worker: Worker) -> bytes:
        """Raises EOFError or BrokenPipeError if the program has ended."""
        jobs, answers = self.process.stdin, self.process.stdout
        assert jobs is not None
        assert answers is not None
        while job:
            job = job[jobs.write(job) :]
        while True:
            task = worker.state.tasks.get(worker.get_current_task())
            if task is None or task.state == "cancelled":
                raise JobError("it is no longer wanted")
            if not select.select([answers], [], [], 0.5)[0]:
                continue
            kind, _, body = message.receive(answers.read)
            if kind == message.DONE:
                return body
            worker.log_event(session.name, (kind, number, body))

    def end(self) -> str:
        """Gives it time to save a draft, and tells how it ended."""
        self.process.terminate()
        try:
            self.process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()
        status = self.process.wait()
        with self.errors:
            self.errors.seek(0)
            lines = self.errors.read().decode(errors="replace").splitlines()
        return (signal.strsignal(-status) or "") if status < 0 else lines[-1] if lines else f"exit status {status}"


def idle_programs(worker: Worker, name: str) -> list[Program]:
    sessions: dict[str, list[Program]] = vars(worker).setdefault("welter_sessions", {})
    return sessions.setdefault(name, [])


def perform(session: Session, kind: int, number: int, job: bytes) -> tuple[int, bytes]:
    """Gives DONE and the job's outcome, or FAILED and the reason."""
    worker = get_worker()
    idle = idle_programs(worker, session.name)
    # Shares run all at once. A layer often runs alone, and may have the whole machine.
    fair = max(1, len(os.sched_getaffinity(0)) // (worker.state.nthreads * session.neighbours))
    threads = session.threads or (fair if kind == message.SHARE else 0)
    failure = ""
    for _ in range(TRIES):
        program = None
        if failure:
            worker.log_event(session.name, (message.NOTE, number, f"{failure}, and its job starts again".encode()))
        try:
            try:
                program = idle.pop()
            except IndexError:
                program = Program(session)
            outcome = program.perform(message.packed(kind, threads, job), number, session, worker)
        except JobError as error:
            if program is not None:
                program.end()
            return message.FAILED, os.fsencode(str(error))
        except (EOFError, BrokenPipeError):
            assert program is not None
            failure = f"welter on {socket.gethostname()} has stopped ({program.end()})"
        else:
            idle.append(program)
            return message.DONE, outcome
    return message.FAILED, f"{failure} {TRIES} times; if it was killed for its memory, give workers more".encode()


def dismiss(name: str, dask_worker: Worker) -> None:
    """Ends a session's idle programs, which hold memory and keep `gc` waiting."""
    idle = idle_programs(dask_worker, name)
    while idle:
        idle.pop().end()
