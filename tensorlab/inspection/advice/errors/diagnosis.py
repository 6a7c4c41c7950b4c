"""Ask each kind of cause in turn. The first that the facts bear out is the finding."""

from __future__ import annotations

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors import backward, batches, kinds, layers, losses, shapes
from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.findings import Finding
from tensorlab.inspection.advice.remedies import tried

_ABOUT_TENSORS = (RuntimeError, ValueError, LookupError, TypeError, AttributeError, AssertionError)
_CAUSES = (
    backward.in_the_graph,
    backward.missing_gradient,
    kinds.devices,
    batches.uneven_samples,
    losses.wrong_target,
    layers.wrong_size,
    layers.wrong_index,
    shapes.by_reason,
    shapes.index_of_another_rank,
    kinds.dtypes,
)


def diagnose(failure: Failure) -> Finding:
    is_about_tensors = isinstance(failure.error, _ABOUT_TENSORS)
    for cause in _CAUSES if is_about_tensors else ():
        if finding := tried(lambda: cause(failure)):  # noqa: B023
            return finding  # type: ignore[no-any-return]
    operands = failure.operands[:3] if is_about_tensors else []
    notes = [*failure.building, *origins.of_shapes(*operands), *map(origins.of_values, operands)]
    return failure.finding("error", failure.why, notes)
