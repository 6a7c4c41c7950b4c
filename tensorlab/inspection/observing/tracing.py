"""The ways in: a few lines, a whole program, and an exception that has been raised already."""

from __future__ import annotations

import ast
import linecache
import sys
import textwrap
import zlib
from collections.abc import Callable
from typing import Any

from tensorlab.inspection.advice.errors.diagnosis import diagnose
from tensorlab.inspection.advice.errors.replay import opening
from tensorlab.inspection.advice.findings import within_limit
from tensorlab.inspection.advice.silent import RULES
from tensorlab.inspection.code.source import Source
from tensorlab.inspection.observing.postmortem import failure_of, traceback_of
from tensorlab.inspection.observing.recorder import Recorder
from tensorlab.inspection.observing.steps import Step, Trace
from tensorlab.language import say

_MOST_LINES_QUESTIONED = 3


def trace(code: str, /, **names: Any) -> Trace:
    """Run `code` once with these names, and return its tensor steps in order.

    A step's `effect` is "view", "copy" (any new storage), "in place" or "error". An exception is
    not raised: it becomes the last step. The trace's `findings` say what looks wrong.

    >>> for step in trace("x.T.reshape(-1)", x=np.zeros((3, 4))):
    ...     print(step.source, "is a", step.effect)
    x.T is a view
    x.T.reshape(-1) is a copy
    """
    return trace_in(code, names)


def trace_in(code: str, namespace: dict[str, Any], first_line: int = 1) -> Trace:
    """Trace `code` with `namespace` as its globals, where its assignments then stay."""
    if not isinstance(code, str):
        raise TypeError(
            say(
                "expected code as a string, but got {kind}: put it in quotes, as in "
                '"x.T.view(-1)", so that it can be run step by step',
                kind=type(code).__name__,
            )
        )
    code = "\n" * (first_line - 1) + textwrap.dedent(code).rstrip()
    code = code if first_line > 1 else code.lstrip()
    return _run(code, f"<explain {zlib.crc32(code.encode()):08x}>", "", namespace, Recorder(RULES))


def trace_program(
    code: str,
    filename: str = "program.py",
    *,
    namespace: dict[str, Any] | None = None,
    echo: Callable[[Any], object] | None = None,
    steps: bool = True,
    label: str | None = None,
) -> Trace:
    """Run a whole program. `echo` is given the value of each expression at its top level.

    Without `steps` the trace has only findings, and is quicker.

    >>> program = "import numpy as np\\na = np.full(2, 200, np.uint8)\\nb = a + a"
    >>> [finding.place for finding in trace_program(program).findings]
    ['program.py:3']
    """
    recorder = Recorder(RULES, steps=steps)
    recorder.on_echo = echo
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    return _run(code, filename, label or filename, namespace, recorder)


def trace_of(error: BaseException) -> Trace:
    """Explain an exception from its own frames."""
    recorder = Recorder()
    steps = recorder.trace
    _add_failure(recorder, error)
    del steps[:-1]  # the others are our own working-out
    recorder.finish()
    steps.findings = within_limit(steps.findings)
    return steps


def _run(
    code: str, filename: str, label: str, namespace: dict[str, Any], recorder: Recorder
) -> Trace:
    steps = recorder.trace
    linecache.cache[filename] = len(code), None, code.splitlines(keepends=True), filename
    try:
        source = Source(filename, code, label)
        program = recorder.follower.instrument(source)
    except SyntaxError as error:
        return _not_python(code, error)
    except RecursionError:
        raise ValueError(
            say("this code is nested too deeply to trace: split it into lines")
        ) from None
    recorder.base = sys._getframe()
    try:
        exec(program, namespace)
    except SystemExit as error:
        steps.status = error.code
    except KeyboardInterrupt:
        steps.was_interrupted = True
    except Exception as error:
        _add_failure(recorder, error)
        error.__traceback__ = None  # its frames would keep tensors alive
    finally:
        recorder.namespace = namespace
        recorder.finish()
    statements = [node for node in source.nodes if isinstance(node, ast.stmt)]
    may_ask = not label and len(statements) <= _MOST_LINES_QUESTIONED
    found = [finding for finding in steps.findings if may_ask or not finding.is_a_question]
    steps.findings = within_limit(found)
    steps.left_out = len(found) - len(steps.findings)
    return steps


def _add_failure(recorder: Recorder, error: BaseException) -> None:
    steps = recorder.trace
    steps.error, steps.traceback = error, traceback_of(error)
    failure = failure_of(error, recorder)
    if failure is None:
        steps.append(Step("", "error", error=opening(error)))
        return
    finding = diagnose(failure)
    behind = {trail.site for operand in failure.operands for trail in operand.trail.history()}
    for doubt in steps.findings:  # what was too unsure to mention has now led to an error
        doubt.is_a_question &= doubt.noticed_at not in behind
    steps.findings = [finding, *(other for other in steps.findings if not other.repeats(finding))]
    if recorder.stenographer and recorder.stenographer.blamed_for(error) != failure.site:
        recorder.stenographer.add_failure(failure.site, failure.event, error)


def _not_python(code: str, error: SyntaxError) -> Trace:
    message = say(
        "SyntaxError: {message} (line {line}). None of the code was run.",
        message=error.msg,
        line=error.lineno,
    )
    steps = Trace([Step((error.text or code).strip(), "error", error=message)])
    steps.error, steps.traceback = error, traceback_of(error.with_traceback(None))
    return steps
