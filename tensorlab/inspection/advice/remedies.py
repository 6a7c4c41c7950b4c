"""Try a change to the learner's code, on stand-ins. Only what has been seen to run is offered."""

from __future__ import annotations

import ast
import copy
import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.core.geometry import Shape
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.libraries import footprint, is_tensor
from tensorlab.inspection.memory.numbers import library_of, ones_like
from tensorlab.inspection.memory.sharing import relation
from tensorlab.inspection.observing.events import Event, Operand

_LARGEST_TRIAL = 4_000_000  # elements
_NEED_ONLY_EQUAL_SIZES = (Family.PAIRWISE, Family.PRODUCT, Family.JOIN)
_STATELESS = ("Linear", "Conv1d", "Conv2d", "Conv3d", "Embedding", "LayerNorm")


def with_suffixes(event: Event | None, *edits: tuple[Operand, str]) -> list[str]:
    """The event's code with a suffix such as `.T` on some operands, if that runs."""
    if not (event and all(operand.node for operand, _ in edits) and _runs(event, edits, {})):
        return []
    changed = {id(o.node): _suffixed(o.node, suffix) for o, suffix in edits if o.node}
    code = event.site.statement if event.name == "setitem" else event.site.node
    return [ast.unparse(copy.deepcopy(code, changed))]  # as if they were copied already


def with_keywords(event: Event, **keywords: Any) -> list[str]:
    """The event's call with other keywords. Its arguments after the first are left out."""
    call = copy.deepcopy(event.site.node)
    if not isinstance(call, ast.Call) or not _runs(event, (), keywords):
        return []
    has_a_star = any(isinstance(node, ast.Starred) for node in call.args)
    if has_a_star or not all(keyword.arg for keyword in call.keywords):
        return []
    call.args = [] if event.probe.is_method else call.args[:1]
    kept = [keyword for keyword in call.keywords if keyword.arg not in keywords]
    call.keywords = [*(ast.keyword(k, ast.Constant(v)) for k, v in keywords.items()), *kept]
    return [ast.unparse(call)]


def applied(operand: Operand, suffix: str, gives: Shape) -> list[str]:
    """The operand's code with a suffix, if on a stand-in that gives this shape."""
    result = tried(lambda: _edited(ones_like(operand.value, operand.shape, stretched=True), suffix))
    fits = result is not None and tuple(result.shape) == gives
    return [ast.unparse(_suffixed(operand.node, suffix))] if fits and operand.node else []


def tried(work: Callable[[], Any]) -> Any:
    """What `work` gives, or None if it fails."""
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return work()
    except Exception:  # whatever went wrong, this is no remedy
        return None


def _suffixed(node: ast.AST, suffix: str) -> ast.expr:
    if isinstance(node, ast.Attribute) and f".{node.attr}" == suffix:
        return node.value  # two transposes cancel
    return ast.parse(f"({ast.unparse(node)}){suffix}", mode="eval").body


def conversion(operand: Operand, dtype: str) -> str:
    """The suffix that gives an operand another dtype."""
    if operand.trail.library == "numpy":
        return f'.astype("{dtype}")'
    short = {"float32": ".float()", "float64": ".double()", "int64": ".long()", "bool": ".bool()"}
    return short.get(dtype, f".to(torch.{dtype})")


def permutation(operand: Operand, order: Shape) -> str:
    return f".{'transpose' if operand.trail.library == 'numpy' else 'permute'}{order}"


def spreading(places: Shape, rank: int) -> str:
    """
    >>> spreading((0, 3), 4)
    '[:, None, None, :]'
    """
    return f"[{', '.join(':' if at in places else 'None' for at in range(rank))}]"


def _edited(tensor: Any, suffix: str) -> Any:
    return eval(f"tensor{suffix}", {"tensor": tensor, "torch": library_of(tensor)})


def _runs(event: Event, edits: tuple[tuple[Operand, str], ...], keywords: dict[str, Any]) -> bool:
    """Whether shapes fit may depend only on which sizes are equal. Then small ones will do."""
    layer = event.layer
    if layer is not None and event.family is not Family.LOSS and event.spelling not in _STATELESS:
        return False  # it may draw random numbers, keep statistics, or hold the learner's code
    if _may_refuse(event) or (layer is not None and vars(layer).get("_forward_pre_hooks")):
        return False
    sizes = sorted({size for operand in event.operands for size in operand.shape if size > 1})
    shrinks = event.family in _NEED_ONLY_EQUAL_SIZES
    smaller = {size: at + 2 for at, size in enumerate(sizes)} if shrinks else {}
    waiting = list(event.operands)

    def stand_in(given: Any) -> Any:
        if isinstance(given, list | tuple):
            return type(given)(map(stand_in, given)) if type(given) in (list, tuple) else given
        if not is_tensor(given):
            return given
        operand, shape = waiting.pop(0), tuple(smaller.get(size, size) for size in given.shape)
        if math.prod(shape) > _LARGEST_TRIAL:
            raise MemoryError
        ones = ones_like(given, shape)
        if operand.dtype.startswith("int"):
            ones = ones * 0  # it may be an index, and 0 is always in range
        return _edited(ones, next((suffix for o, suffix in edits if o is operand), ""))

    def attempt() -> bool:
        args = stand_in(event.args)
        kwargs = {name: stand_in(given) for name, given in event.kwargs.items()} | keywords
        function = event.function if layer is None else layer.forward
        function(*(args[:1] if keywords else args), **kwargs)
        return True

    return bool(tried(attempt))


def _may_refuse(event: Event) -> bool:
    """A write may be refused for sharing memory or for a gradient, and stand-ins have neither."""
    if (target := event.target) is None:
        return False
    if isinstance(target.value, np.ndarray):
        return not target.value.flags.writeable
    others = [o.value for o in event.operands if o.value is not target.value]
    is_overlapped = any(relation(target.value, other) == "overlapping" for other in others)
    return target.is_parameter or footprint(target.value).is_expanded() or is_overlapped
