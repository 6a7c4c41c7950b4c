"""Which library an answer uses, and how to run it without disturbing the learner's notebook."""

from __future__ import annotations

import copy
import dis
import functools
import importlib
import inspect
import io
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from contextvars import ContextVar
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

import tensorlab

LIBRARIES = ("tensorlab", "torch")
MOST_PRINTED = 10_000

_kept: ContextVar[frozenset[Any]] = ContextVar("kept", default=frozenset())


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
    yield from (thing for thing in _enclosed(function) if isinstance(thing, ModuleType))
    names = function.__globals__
    yield from (names.get(name) for name in ("torch", *function.__code__.co_names))
    yield from (thing for thing in list(names.values()) if isinstance(thing, ModuleType))


def _enclosed(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that has no value yet
            yield cell.cell_contents


@functools.lru_cache(256)
def _imports(code: CodeType) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"}


class _Printed(io.StringIO):
    """An endless loop can print more than there is memory for."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < MOST_PRINTED else len(text)


@contextmanager
def isolated(library: Any) -> Iterator[io.StringIO]:
    """Start from a fresh kernel's settings, and put the learner's back afterwards.

    Yields what is printed meanwhile.
    """
    with settings_kept(library), redirect_stdout(_Printed()) as printed:
        library.manual_seed(0)
        library.set_grad_enabled(True)
        library.set_default_dtype(library.float32)
        yield printed


@contextmanager
def settings_kept(library: Any) -> Iterator[None]:
    """Put the learner's settings back. Around many calls, this saves each from doing it."""
    with ExitStack() as undo:
        if library not in (kept := _kept.get()):
            undo.callback(_kept.reset, _kept.set(kept | {library}))
            undo.callback(random.setstate, random.getstate())
            undo.callback(np.random.set_state, np.random.get_state())
            undo.callback(library.set_rng_state, library.get_rng_state())
            for device in _accelerators(library):  # `manual_seed` restarts their generators too
                module = library.get_device_module(device)
                undo.callback(module.set_rng_state, module.get_rng_state(device), device)
            undo.callback(library.set_grad_enabled, library.is_grad_enabled())
            undo.callback(library.set_default_dtype, library.get_default_dtype())
            undo.enter_context(warnings.catch_warnings(action="ignore"))
        yield


def _accelerators(library: Any) -> list[Any]:
    if library is tensorlab:
        return []
    kinds = [kind for kind in ("cuda", "mps", "xpu") if getattr(library, kind).is_available()]
    counts = {kind: getattr(library, kind).device_count() for kind in kinds}
    return [library.device(kind, number) for kind in kinds for number in range(counts[kind])]


@contextmanager
def generators_kept(answer: Any) -> Iterator[None]:
    """Put back Torch7's generator, and any that the learner made and the answer can see."""
    function, pytorch = function_of(answer), sys.modules.get("torch", tensorlab)
    torch7 = sys.modules.get("tensorlab.torch7.generator")
    visible = [*function.__globals__.values(), *_enclosed(function)] if function else []
    with_a_state = tensorlab.Generator, pytorch.Generator, np.random.RandomState
    with settings_kept(tensorlab), settings_kept(library_of(answer)), ExitStack() as undo:
        for thing in [*visible, torch7._SHARED] if torch7 else visible:
            if issubclass(type(thing), with_a_state):
                undo.callback(thing.set_state, thing.get_state())
            elif isinstance(thing, np.random.Generator):
                undo.callback(setattr, thing.bit_generator, "state", thing.bit_generator.state)
            elif type(thing) is random.Random:
                undo.callback(thing.setstate, thing.getstate())
            elif torch7 and isinstance(thing, torch7.Generator):
                undo.callback(vars(thing).update, copy.deepcopy(vars(thing)))
        yield
