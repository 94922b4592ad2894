"""Operators whose work takes time. In a window they show progress and can be cancelled; from a script they wait."""

from collections.abc import Generator
from typing import Any, ClassVar

import bpy

from .program import Command, Json, Process, WelterError, find_program

# Yields a command and is sent its answer or thrown its error, or
# yields a line of progress. Returns what to tell the user.
Steps = Generator[Command | str, Json, str]
TICK_SECONDS = 0.05


class Task:
    """Some steps under way."""

    def __init__(self, steps: Steps) -> None:
        self.progress = "starting"
        self.warnings: list[str] = []
        self.outcome = ""
        self.is_cancelled = False
        self._steps = steps
        self._process: Process | None = None
        self._answer: Any = None

    def cancel(self) -> None:
        self.is_cancelled = True
        self.progress = "stopping"
        if self._process:
            self._process.interrupt()

    def advance(self, patience: float = 0) -> bool:
        """Does one step if the last is over, and says whether there are more. Raises what a step does."""
        if self._process and not self._process.has_ended(patience):
            if not self.is_cancelled:
                self.progress = self._process.progress() or self.progress
            return True
        try:
            if self._process:
                self._answer, self._process = self._process.answer(), None
                self.warnings += self._answer.get("warnings", [])
            if self.is_cancelled:
                self._steps.close()
                self.outcome = "cancelled"
                return False
            error = self._answer and self._answer.pop("error", None)
            self._begin(self._steps.throw(WelterError(error)) if error else self._steps.send(self._answer))
        except StopIteration as end:
            self.outcome = end.value
            return False
        except BaseException:
            self._steps.close()
            raise
        return True

    def _begin(self, step: Command | str) -> None:
        if isinstance(step, str):
            self.progress = step
            return
        addon = bpy.context.preferences.addons.get(__package__)
        preferred = bpy.path.abspath(addon.preferences.program) if addon else ""
        self._process = Process(find_program(preferred), step)
        self.progress = f"welter {step[0]}"


class Status:
    """What the panel shows."""

    task: Task | None = None
    # Each is a kind of report, such as "WARNING", and its text.
    messages: ClassVar[list[tuple[str, str]]] = []


def abandon_task(*_: object) -> None:
    if Status.task:
        Status.task.cancel()
    Status.task = None


class Job(bpy.types.Operator):
    bl_options: ClassVar = {"UNDO"}

    def steps(self) -> Steps:
        """Blender goes on between steps, so none may keep its data across a yield."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Status.task is None and context.mode == "OBJECT"

    def execute(self, context: Any) -> set[str]:
        self._task = Status.task = Task(self.steps())
        try:
            while (result := self._advance(patience=1)) is None:
                pass
        finally:
            abandon_task()
        return result

    def invoke(self, context: Any, event: Any) -> set[str]:
        self._task = Status.task = Task(self.steps())
        self._timer = context.window_manager.event_timer_add(TICK_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self._task.cancel()
            return {"RUNNING_MODAL"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        try:
            result = self._advance(patience=0)
        except BaseException:
            self.cancel(context)
            raise
        if result is None:
            _show(context, f"{self._task.progress} (Esc cancels)")
            return {"PASS_THROUGH"}
        self.cancel(context)
        return result

    def cancel(self, context: Any) -> None:
        abandon_task()
        context.window_manager.event_timer_remove(self._timer)
        _show(context, None)

    def _advance(self, patience: float) -> set[str] | None:
        """The operator's result, once it has one."""
        try:
            if self._task.advance(patience):
                return None
            last = ("INFO", self._task.outcome)
        except WelterError as error:
            last = ("ERROR", str(error))
        except OSError as error:
            last = ("ERROR", f"{error.filename}: {error.strerror}; check the path and its permissions")
        Status.messages = [*(("WARNING", text) for text in dict.fromkeys(self._task.warnings)), last]
        for kind, text in Status.messages:
            self.report({kind}, text)
        return {"CANCELLED" if last[0] == "ERROR" or self._task.is_cancelled else "FINISHED"}


def warn(message: str) -> None:
    """For a step to call."""
    if Status.task:
        Status.task.warnings.append(message)


def _show(context: Any, progress: str | None) -> None:
    if context.workspace:
        context.workspace.status_text_set(progress)
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            area.tag_redraw()


class Cancel(bpy.types.Operator):
    """Stop the job. A run keeps what it has simulated, and the next carries on from there"""

    bl_idname = "welter.cancel"
    bl_label = "Cancel"

    def execute(self, context: Any) -> set[str]:
        if Status.task:
            Status.task.cancel()
        return {"FINISHED"}
