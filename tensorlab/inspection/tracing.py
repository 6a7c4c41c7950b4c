"""Run some code once, and say what each step of it did to memory."""

from __future__ import annotations

import linecache
import textwrap
import zlib
from typing import Any

from tensorlab.inspection.instrument import instrumented
from tensorlab.inspection.recorder import Recorder
from tensorlab.inspection.steps import Step, Trace


def trace(code: str, /, **names: Any) -> Trace:
    """Run `code` once with these names, and return its tensor steps in order.

    A step's `effect` is "view", "copy" (any new storage), "in place" or "error". An exception is
    not raised: it becomes the last step.

    >>> for step in trace("x.T.reshape(-1)", x=np.zeros((3, 4))):
    ...     print(step.source, "is a", step.effect)
    x.T is a view
    x.T.reshape(-1) is a copy
    """
    return trace_in(code, names)


def trace_in(code: str, namespace: dict[str, Any]) -> Trace:
    """Trace `code` with `namespace` as its globals, where its assignments then stay."""
    if not isinstance(code, str):
        raise TypeError(
            f"expected code as a string, but got {type(code).__name__}: put it in quotes, as in "
            '"x.T.view(-1)", so that it can be run step by step'
        )
    code = textwrap.dedent(code).strip()
    try:
        recorder = Recorder(code, namespace)
        program = instrumented(code, _as_a_file(code), recorder)
    except SyntaxError as error:
        return _not_python(code, error)
    except RecursionError:
        raise ValueError("this code is nested too deeply to trace: split it into lines") from None
    steps = recorder.trace
    try:
        exec(program, namespace)
    except Exception as error:  # the recorder has made a step of it
        steps.error = error.with_traceback(None)  # its frames would keep tensors alive
    recorder.questioner.conclude(namespace, steps.value)
    return steps


def _as_a_file(code: str) -> str:
    """Give the code a file name, so that warnings and tracebacks can quote its lines."""
    filename = f"<explain {zlib.crc32(code.encode()):08x}>"
    linecache.cache[filename] = len(code), None, code.splitlines(keepends=True), filename
    return filename


def _not_python(code: str, error: SyntaxError) -> Trace:
    message = f"SyntaxError: {error.msg} (line {error.lineno}). None of the code was run."
    steps = Trace([Step((error.text or code).strip(), "error", error=message)])
    steps.error = error
    return steps
