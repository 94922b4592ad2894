"""What runs on a Dask worker. It travels there by value, so a worker needs only Dask and the program welter."""

import asyncio
import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
from dataclasses import dataclass, field

from distributed import Reschedule, Worker, get_worker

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
        """Raises EOFError or BrokenPipeError if the program has ended, and what `check_wanted` does."""
        jobs, answers = self.process.stdin, self.process.stdout
        assert jobs is not None
        assert answers is not None
        while job:
            job = job[jobs.write(job) :]
        while True:
            check_wanted(session, worker)
            if not select.select([answers], [], [], 0.2)[0]:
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


@dataclass
class Staff:
    """One session's programs on one worker, for all its threads."""

    idle: list[Program] = field(default_factory=list)
    busy: set[Program] = field(default_factory=set)
    is_dismissed: bool = False

    def take_idle(self) -> Program | None:
        try:
            return self.idle.pop()
        except IndexError:
            return None

    def hire(self, session: Session) -> Program:
        # One that has long been idle ends by itself.
        while (program := self.take_idle()) and program.process.poll() is not None:
            program.end()
        program = program or Program(session)
        self.busy.add(program)
        return program

    def end_idle(self) -> None:
        while program := self.take_idle():
            program.end()


def staff_of(worker: Worker, name: str) -> Staff:
    sessions: dict[str, Staff] = vars(worker).setdefault("welter_sessions", {})
    return sessions.setdefault(name, Staff())


def check_wanted(session: Session, worker: Worker) -> None:
    """Raises JobError if the farm has ended, and Reschedule if the job is no longer this worker's."""
    if staff_of(worker, session.name).is_dismissed:
        raise JobError("the farm has ended")
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
        raise Reschedule


def try_job(job: bytes, number: int, session: Session, worker: Worker) -> bytes | str:
    """Gives its outcome, or else how its program died."""
    check_wanted(session, worker)
    staff = staff_of(worker, session.name)
    program = staff.hire(session)
    try:
        outcome = program.perform(job, number, session, worker)
    except (EOFError, BrokenPipeError):
        return program.end()
    except BaseException:
        program.end()
        raise
    else:
        staff.idle.append(program)
        if staff.is_dismissed:
            staff.end_idle()
        return outcome
    finally:
        staff.busy.discard(program)


def perform(session: Session, kind: int, number: int, job: bytes) -> tuple[int, bytes]:
    """Gives DONE and the job's outcome, or FAILED and the reason."""
    worker = get_worker()
    # Shares run all at once. A layer often runs alone, and may have the whole machine.
    fair = max(1, len(os.sched_getaffinity(0)) // (worker.state.nthreads * session.neighbours))
    threads = session.threads or (fair if kind == message.SHARE else 0)
    failure = ""
    for _ in range(TRIES):
        if failure:
            worker.log_event(session.name, (message.NOTE, number, f"{failure}, and its job starts again".encode()))
        try:
            outcome = try_job(message.packed(kind, threads, job), number, session, worker)
        except JobError as error:
            return message.FAILED, os.fsencode(str(error))
        if isinstance(outcome, bytes):
            return message.DONE, outcome
        failure = f"welter on {socket.gethostname()} has stopped ({outcome})"
    return message.FAILED, f"{failure} {TRIES} times; if it was killed for its memory, give workers more".encode()


async def dismiss(name: str, dask_worker: Worker) -> None:
    """Ends a session's programs, which hold memory and keep `gc` waiting. Busy ones first save a draft."""
    staff = staff_of(dask_worker, name)
    staff.is_dismissed = True
    await asyncio.to_thread(staff.end_idle)
    while staff.busy:
        await asyncio.sleep(0.02)
