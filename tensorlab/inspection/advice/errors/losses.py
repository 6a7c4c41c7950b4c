"""A loss whose target does not suit its predictions."""

from __future__ import annotations

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.findings import Finding, exhibit, notes_at
from tensorlab.inspection.advice.remedies import with_suffixes
from tensorlab.inspection.dimensions.identity import is_batch
from tensorlab.inspection.memory.numbers import numbers
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

_IGNORED_CLASS = -100


def wrong_target(failure: Failure) -> Finding | None:
    if not (failure.is_loss and (event := failure.event)):
        return None
    scores, target = failure.operands[:2]
    if event.name in ("cross_entropy", "nll_loss") and scores.shape != target.shape:
        return _classes(failure, event, scores, target)
    if scores.shape != target.shape:
        cause = say(
            "This loss pairs {scores} with {target} element by element, so they need one shape.",
            scores=scores.source,
            target=target.source,
        )
        notes, remedies = origins.of_shapes(scores, target), _squeezed(event, scores, target)
        return failure.finding("loss", cause, notes, remedies=remedies)
    for operand in (scores, target) if event.name == "binary_cross_entropy" else ():
        values = numbers(operand.value)
        if values.min() < 0 or values.max() > 1:
            cause = say(
                "This loss takes probabilities, from 0 to 1, but {name} runs from {low:.3g} to "
                "{high:.3g}.",
                name=operand.source,
                low=values.min(),
                high=values.max(),
            )
            built = failure.recorder.built_at(event.layer)
            notes = [origins.of_values(operand), *notes_at(say("The loss is chosen here."), built)]
            return failure.finding("loss", cause, notes)
    return None


def _classes(failure: Failure, event: Event, scores: Operand, target: Operand) -> Finding | None:
    names, at = {"scores": scores.source, "target": target.source}, int(len(scores.shape) > 1)
    exhibits = [exhibit(scores, at), exhibit(target)]
    expected, notes = scores.shape[:at] + scores.shape[at + 1 :], origins.of_shapes(scores, target)
    if target.shape != expected:
        cause = say(
            "This loss reads dimension {at} of {scores} as the classes, so it needs one class for "
            "each of {expected}, but {target} has shape {shape}.",
            at=at,
            expected=expected,
            shape=target.shape,
            **names,
        )
        remedies = []
        if len(scores.shape) > 2 and target.shape == scores.shape[:-1]:
            remedies = with_suffixes(event, (scores, ".flatten(0, -2)"), (target, ".flatten()"))
        elif len(target.shape) > 1 and target.shape[1] == 1:
            remedies = with_suffixes(event, (target, ".squeeze(1)"))
        if scores.shape[:1] != target.shape[:1] and scores.shape:
            notes.insert(0, origins.of_size(scores, 0))
        return failure.finding("loss", cause, notes, exhibits=exhibits, remedies=remedies)
    if target.dtype != "int64":
        cause = say(
            "Classes are whole numbers of dtype int64, but {target} is {dtype}.",
            dtype=target.dtype,
            **names,
        )
        is_whole = (numbers(target.value) % 1 == 0).all()
        remedies = with_suffixes(event, (target, ".long()")) if is_whole else []
        return failure.finding("dtype", cause, origins.of_dtype(target), remedies=remedies)
    count, labels = scores.shape[at], numbers(target.value)
    ignored = event.option(None, "ignore_index", default=_IGNORED_CLASS)
    wrong = labels[((labels < 0) | (labels >= count)) & (labels != ignored)]
    if not wrong.size:
        return None
    cause = say(
        "{scores} has {count} classes, numbered 0 to {last}, but {target} holds class {wrong}.",
        count=count,
        last=count - 1,
        wrong=wrong[0],
        **names,
    )
    notes = [origins.of_size(scores, at), origins.of_values(target, target.trail.stored.site)]
    return failure.finding("index", cause, notes, exhibits=exhibits)


def _squeezed(event: Event, one: Operand, other: Operand) -> list[str]:
    short, long = sorted((one, other), key=lambda operand: len(operand.shape))
    is_spare = long.shape == (*short.shape, 1) and not is_batch(long.axes[-1])
    return with_suffixes(event, (long, ".squeeze(-1)")) if is_spare else []
