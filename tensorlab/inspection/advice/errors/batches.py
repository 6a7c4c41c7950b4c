"""A library was asked to stack samples, as a `DataLoader` is, and their shapes differ."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import replace

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.findings import Exhibit, Finding, notes_at
from tensorlab.inspection.code.source import Site, is_learners
from tensorlab.inspection.memory.libraries import is_tensor
from tensorlab.language import say


def uneven_samples(failure: Failure) -> Finding | None:
    if failure.event and failure.event.operands:
        return None
    held = [value for frame in failure.inside for value in frame.f_locals.values()]
    for samples in (value for value in held if isinstance(value, list | tuple) and len(value) > 1):
        if not all(map(is_tensor, samples)):
            continue
        shapes = Counter(tuple(sample.shape) for sample in samples).most_common()
        if len(shapes) == 1 or len({str(sample.dtype) for sample in samples}) > 1:
            continue
        examples = [next(s for s in samples if tuple(s.shape) == shape) for shape, _ in shapes[:2]]
        usual, odd = (failure.operand(example, "") for example in examples)
        pairs = enumerate(zip(usual.shape, odd.shape, strict=False))
        differing = tuple(at for at, (one, other) in pairs if one != other)
        cause = say(
            "A batch stacks its samples, so they need one shape, but one has {usual} and another "
            "{odd}.",
            usual=usual.shape,
            odd=odd.shape,
        )
        notes = [origins.of_shape(replace(odd, source=say("a sample")))]
        notes += [origins.of_size(odd, at) for at in differing[:1]]
        notes += notes_at(say("The samples are handed out here."), _last_return(failure, held))
        named = (say("a sample"), usual), (say("another"), odd)
        exhibits = [Exhibit(name, sample.trail, differing) for name, sample in named]
        elsewhere = (n.site for n in notes if n.site.statement is not failure.site.statement)
        return failure.finding("samples", cause, notes, at=next(elsewhere, None), exhibits=exhibits)
    return None


def _last_return(failure: Failure, held: list[object]) -> Site | None:
    """The `return` of the data set's `__getitem__`."""
    for data in (getattr(thing, "__dict__", {}).get("dataset") for thing in held):
        code = getattr(getattr(type(data), "__getitem__", None), "__code__", None)
        if not (code and is_learners(code.co_filename)):
            continue
        if source := failure.recorder.follower.source_of(code.co_filename):
            returns = (Site(source, n) for n in source.nodes[::-1] if isinstance(n, ast.Return))
            own = (r for r in returns if getattr(r.scope, "lineno", 0) == code.co_firstlineno)
            return next(own, None)
    return None
