"""Which library an answer uses, and how to run it without disturbing the learner's notebook."""

from __future__ import annotations

import dis
import functools
import importlib
import inspect
import io
import random
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

import tensorlab

LIBRARIES = ("tensorlab", "torch")


def function_of(answer: Any) -> FunctionType | None:
    """The Python function behind a partial, a wrapper, a method or a callable object."""
    if isinstance(answer, functools.partial):
        return function_of(answer.func)
    if not callable(answer):
        return None
    answer = inspect.unwrap(answer)
    for candidate in (answer, getattr(answer, "__func__", None), type(answer).__call__):
        if isinstance(candidate, FunctionType):
            return candidate
    return None


def library_of(answer: Any) -> Any:
    """tensorlab or PyTorch: whichever the answer's `torch` names, or else one that it can see."""
    for thing in _visible_to(answer):
        home = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
        if (package := str(home).partition(".")[0]) in LIBRARIES:
            return importlib.import_module(package)
    return tensorlab


def _visible_to(answer: Any) -> Iterator[Any]:
    function = function_of(answer)
    if function is None:
        built_in = answer.func if isinstance(answer, functools.partial) else answer
        yield getattr(built_in, "__objclass__", built_in)  # a built-in method knows its class
        return
    if "torch" in _imports(function.__code__):
        with suppress(ImportError):
            yield importlib.import_module("torch")
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that has no value yet
            if isinstance(cell.cell_contents, ModuleType):
                yield cell.cell_contents
    names = function.__globals__
    yield from (names.get(name) for name in ("torch", *function.__code__.co_names))
    yield from (thing for thing in list(names.values()) if isinstance(thing, ModuleType))


def _imports(code: CodeType) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"}


@contextmanager
def isolated(library: Any) -> Iterator[io.StringIO]:
    """Start from a fresh kernel's settings, and put the learner's back afterwards.

    Yields what is printed meanwhile.
    """
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(library.set_rng_state, library.get_rng_state())
        undo.callback(library.set_grad_enabled, library.is_grad_enabled())
        undo.callback(library.set_default_dtype, library.get_default_dtype())
        undo.enter_context(warnings.catch_warnings(action="ignore"))
        library.manual_seed(0)
        library.set_grad_enabled(True)
        library.set_default_dtype(library.float32)
        yield undo.enter_context(redirect_stdout(io.StringIO()))
