"""A sandboxed Python that may hang, eat memory, die or lie, and the line of JSON to and from it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import IO, Any, cast

import psutil

from tensorlab.course.grading.containing.sandbox import Sandbox
from tensorlab.course.grading.results import Notice, notice
from tensorlab.language import VARIABLE

START = "from tensorlab.course.grading.containing.examiner import serve; serve()"
STARTING_SECONDS = 120  # not charged to the student's timeout
POLL_SECONDS = 0.2
LONGEST_LINE = 20 * 2**20
TIMED_OUT = notice("timed out")
DIED = notice("killed the kernel")
GARBLED = notice("sent the grader something unreadable")


class ProcessLost(Exception):
    """The process cannot go on. Its `cause` says what the code did."""

    def __init__(self, cause: Notice) -> None:
        super().__init__(cause)
        self.cause = cause


class CannotStart(OSError):
    """The process ended before it had run any of a student's code."""


class Abandoned(Exception):
    """The teacher has stopped the run."""


def out_of_memory(sandbox: Sandbox) -> Notice:
    return notice("used over {size} GiB of memory", size=f"{sandbox.limits.memory / 2**30:g}")


class Process:
    def __init__(self, sandbox: Sandbox, own_files: Path, room: Path, language: str, stop: Event):
        self.sandbox, self.room, self.stop = sandbox, room, stop
        self.deadline = time.monotonic() + STARTING_SECONDS
        self.cause: Notice | None = None
        self.closed = Event()
        self.child = psutil.Popen(
            [*sandbox.command(own_files, room), sys.executable, "-P", "-c", START],
            cwd=room,
            env=sandbox.environment(room) | {VARIABLE: language},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl+C is for the grader
        )
        self.inward = cast(IO[bytes], self.child.stdin)
        self.outward = cast(IO[bytes], self.child.stdout)
        self.watcher = Thread(target=self._watch, daemon=True)
        self.watcher.start()

    def send(self, *message: object) -> None:
        with suppress(OSError):  # then it has died, which `receive` will report
            self.inward.write(json.dumps(message).encode() + b"\n")
            self.inward.flush()

    def receive(self) -> Any:
        """The next message, which may be any JSON at all."""
        line = self.outward.readline(LONGEST_LINE)
        if self.stop.is_set():
            raise Abandoned
        if self.cause or not line:
            raise ProcessLost(self.cause or DIED)
        try:
            return json.loads(line)
        except (ValueError, RecursionError) as error:
            raise ProcessLost(GARBLED) from error

    def wait_until_ready(self) -> None:
        last = b""
        while (line := self.outward.readline(LONGEST_LINE)).strip() != b'["ready"]':
            if not line:
                raise CannotStart(last.decode(errors="replace") or str(self.cause or DIED))
            last = line.strip() or last

    def weigh(self) -> None:
        """Look at its totals now, without waiting for the next sample."""
        if cause := self._excess():
            raise ProcessLost(cause)

    def close(self) -> None:
        self.closed.set()
        self.watcher.join()
        self._kill()
        self.child.wait()
        for pipe in (self.inward, self.outward):
            with suppress(OSError):
                pipe.close()

    def _watch(self) -> None:
        while not self.closed.wait(POLL_SECONDS):
            if cause := self._excess():
                self.cause = cause
                self._kill()
                return

    def _excess(self) -> Notice | None:
        """The system's own limits are for each process and each file. These are for them all."""
        limits, family = self.sandbox.limits, self._family()
        if time.monotonic() > self.deadline or self.stop.is_set():
            return TIMED_OUT
        if len(family) > limits.processes:
            return notice("started over {count} processes", count=limits.processes)
        if sum(map(_memory, family)) > limits.memory:
            return out_of_memory(self.sandbox)
        if _size(self.room) > limits.disk:
            return notice("wrote over {size} MiB", size=limits.disk >> 20)
        return None

    def _family(self) -> list[psutil.Process]:
        """Its descendants, eldest first, and then itself."""
        try:
            return [*self.child.children(recursive=True), self.child]
        except psutil.Error:
            return []

    def _kill(self) -> None:
        # bubblewrap ends by itself once all that was inside has gone, so it gets a moment.
        for process in self._family():
            with suppress(psutil.Error):
                if process is self.child and self.sandbox.has_own_users:
                    with suppress(psutil.TimeoutExpired):
                        process.wait(timeout=5)
                process.kill()


def _memory(process: psutil.Process) -> int:
    """What it holds, with the files that it keeps in memory on Linux."""
    total = 0
    with suppress(psutil.Error, OSError):
        total += process.memory_info().rss
        for file in os.scandir(f"/proc/{process.pid}/fd"):
            if os.readlink(file).startswith("/memfd:"):
                total += file.stat().st_size
    return total


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        with suppress(OSError):
            total += sum(os.lstat(os.path.join(parent, name)).st_size for name in names)
    return total


@contextmanager
def fresh_process(
    sandbox: Sandbox, own_files: Path, stop: Event, *, folder: str = ".", language: str = "en"
) -> Iterator[Process]:
    """A new Python, which works in `folder` of a copy of `own_files`."""
    with TemporaryDirectory(dir=own_files.parent, ignore_cleanup_errors=True) as room:
        process = Process(sandbox, own_files, Path(room), language, stop)
        try:
            # The system counts threads, and without users of its own, the teacher's processes too.
            threads = 2 * sandbox.limits.processes if sandbox.has_own_users else None
            limits = asdict(sandbox.limits) | {"processes": threads}
            process.send(limits, str(own_files), folder)
            process.wait_until_ready()
            yield process
        finally:
            process.close()
