"""Several results at once, by name: PyTorch's `return_types`."""

from __future__ import annotations

import collections
import functools
from collections.abc import Callable
from typing import Any

from tensorlab.core.tensor import Tensor
from tensorlab.ops.defining import into

Outs = tuple[Tensor, ...] | None  # one for each result


class Named(tuple[Tensor, ...]):
    """A tuple whose items have names, and which prints as PyTorch's do."""

    __slots__ = ()

    def __repr__(self: Any) -> str:
        lines = (f"{field}={value!r}" for field, value in self._asdict().items())
        return f"torch.return_types.{type(self).__name__}(\n" + ",\n".join(lines) + ")"

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return functools.partial(named, type(self).__name__, **self._asdict()), ()


@functools.cache
def named_class(name: str, *fields: str, kind: type[Named] = Named) -> Callable[..., Any]:
    return type(name, (kind, collections.namedtuple(name, fields)), {"__slots__": ()})


def named(name: str, out: Outs = None, **results: Tensor) -> Any:
    """The results, or `out` once it holds them. Pickles call this by name."""
    if out is not None and not (isinstance(out, tuple | list) and len(out) == len(results)):
        raise TypeError(f"{name}(): argument 'out' must be tuple of {len(results)} Tensors")
    pairs = zip(out or [None] * len(results), results.values(), strict=True)
    return named_class(name, *results)(*(into(target, result, name) for target, result in pairs))
