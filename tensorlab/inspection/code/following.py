"""Follow calls into functions that were defined before the recording began.

Each function's code is swapped for a twin that has probes, and swapped back at the end. So are
the functions that the recording itself defined: afterwards no probe is left anywhere.
"""

from __future__ import annotations

import dis
import gc
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType

from tensorlab.inspection.code.instrument import compiled
from tensorlab.inspection.code.source import Site, Source, is_learners

_OPERATORS = (dis.opmap["BINARY_OP"], dis.opmap["COMPARE_OP"])


class Follower:
    def __init__(self, probe_at: Callable[[Site], object]) -> None:
        self._probe_at = probe_at
        self.sources: dict[str, Source | None] = {}  # None for a file that is not followed
        self._twins: list[tuple[CodeType, CodeType]] = []  # with probes, and plain

    def source_of(self, filename: str) -> Source | None:
        """Of a file that is followed, the very source that its probes stand in."""
        return self.sources.get(filename) or Source.read(filename)

    def instrument(self, source: Source) -> CodeType:
        self.sources[source.filename] = source
        watched = compiled(source, self._probe_at)
        self._twins += _paired(watched, compiled(source))
        return watched

    def follow(self, filename: str) -> None:
        """Give probes to every function of a file, if the file is the learner's."""
        self.sources[filename] = None
        if not (is_learners(filename) and (source := Source.read(filename))):
            return
        known = len(self._twins)
        try:
            self.instrument(source)
        except SyntaxError:  # a cell may have `await` at its top level
            return
        twins: dict[object, list[CodeType]] = {}
        for watched, plain in self._twins[known:]:
            twins.setdefault(_likeness(plain), []).append(watched)
        for function in _functions():
            code = function.__code__
            if code.co_filename == filename and len(twins.get(_likeness(code), ())) == 1:
                function.__code__ = twins[_likeness(code)][0]
                self._twins.append((function.__code__, code))

    def restore(self) -> None:
        plain = {id(watched): code for watched, code in self._twins}
        for function in _functions() if plain else ():
            if id(function.__code__) in plain:
                function.__code__ = plain[id(function.__code__)]
        self._twins.clear()


def _functions() -> list[FunctionType]:
    return [thing for thing in gc.get_objects() if type(thing) is FunctionType]


def _paired(watched: CodeType, plain: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
    inner = ([c for c in code.co_consts if isinstance(c, CodeType)] for code in (watched, plain))
    for one, other in zip(*inner, strict=False):
        if (one.co_qualname, one.co_freevars) == (other.co_qualname, other.co_freevars):
            yield one, other
            yield from _paired(one, other)


def _likeness(code: CodeType) -> object:
    """A file may have been edited since it was imported, and then its functions are left alone."""
    constants = [repr(c) for c in code.co_consts if not isinstance(c, CodeType | frozenset)]
    names = code.co_qualname, code.co_names, code.co_varnames, code.co_freevars
    operators = [i.arg for i in dis.get_instructions(code) if i.opcode in _OPERATORS]
    return code.co_firstlineno, names, *constants, *operators
