"""Why a step failed, in any library: do it again on our geometry, and take our error's reason."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

import tensorlab
from tensorlab.core.geometry import Geometry
from tensorlab.core.reasons import Reason, reason_of
from tensorlab.core.results import stand_in
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.description import describe
from tensorlab.inspection.memory.libraries import core_of, dtype_name, is_tensor
from tensorlab.inspection.memory.numbers import has_values, numbers
from tensorlab.inspection.observing.events import Event
from tensorlab.nn import functional

_LARGEST_COMPUTED = 4_000_000  # elements; a few operations compute on zeros
_FREE = (Family.RESHAPE, Family.PERMUTE, Family.PAIRWISE, Family.PRODUCT, Family.JOIN, Family.INDEX)
_RANDOM = ("dropout", "rand", "bernoulli", "multinomial", "normal", "uniform", "shuffle")
_NUMPYS_NAMES = {
    "dot": "matmul",
    "transpose": "permute",
    "expand_dims": "unsqueeze",
    "concatenate": "cat",
}
_NUMPYS_KEYWORDS = {"axis": "dim", "keepdims": "keepdim"}


def reason_for(event: Event | None, error: BaseException) -> Reason | None:
    may_have_a_reason = isinstance(error, RuntimeError | ValueError | IndexError)
    if not (event and event.operands and may_have_a_reason):
        return reason_of(error)
    if any(getattr(operand.value, "_first_index", 0) for operand in event.operands):
        return None  # Torch7 has other rules: it never broadcasts, and views only if contiguous
    if reason := reason_of(error):
        return reason
    is_large = any(math.prod(operand.shape) > _LARGEST_COMPUTED for operand in event.operands)
    if (is_large and event.family not in _FREE) or any(word in event.name for word in _RANDOM):
        return None
    try:
        _replay(event)
    except Exception as ours:
        return reason_of(ours)
    return None


def opening(error: BaseException) -> str:
    """The error's class and its first sentence, which is what people search for."""
    text = vars(error).get("opening") or str(error).strip().partition("\n")[0]
    text = text.partition(". ")[0].partition(" (at least")[0].rstrip(" .!") + "." * bool(text)
    return f"{type(error).__name__}: {text}".removesuffix(": ")


def _replay(event: Event) -> None:
    is_numpy = event.operands[0].trail.library == "numpy"
    is_an_index = event.name in ("getitem", "setitem")
    args = [_ours(given, is_an_index and at == 1) for at, given in enumerate(event.args)]
    kwargs = {name: _ours(given, name == "at") for name, given in event.kwargs.items()}
    if event.probe.operator:
        event.function(*args, **kwargs)
        return
    name = event.spelling
    if event.layer is not None:
        name = event.name.lower()
        args += [_ours(event.layer.weight)] if name == "linear" else []
    elif is_numpy:
        name = "view" if kwargs.pop("copy", None) is False else _NUMPYS_NAMES.get(name, name)
        kwargs = {_NUMPYS_KEYWORDS.get(key, key): given for key, given in kwargs.items()}
        if name == "append":
            name, args = "cat", [args[:2], *args[2:]]
    homes = [tensorlab.Tensor] if event.probe.is_method else []
    function = next(getattr(h, name) for h in [*homes, tensorlab, functional] if name in dir(h))
    function(*args, **kwargs)


def _ours(given: Any, is_an_index: bool = False) -> Any:
    if isinstance(given, list | tuple):
        items = [_ours(item, is_an_index) for item in given]
        return items if isinstance(given, list) else tuple(items)
    given = core_of(given)
    if isinstance(given, np.generic):
        return given.item()
    if not is_tensor(given):
        return given
    if is_an_index and has_values(given):
        return tensorlab.from_numpy(numbers(given))
    described = describe(given)
    geometry = Geometry(described.shape, described.strides, described.offset)
    is_numpy = isinstance(given, np.ndarray)  # which converts wherever PyTorch would refuse
    return stand_in(
        geometry, getattr(tensorlab, "float64" if is_numpy else dtype_name(given.dtype))
    )
