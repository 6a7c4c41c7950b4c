"""An operation is written once, as a function. This file derives its other forms.

    @operation(input=lambda grad, input: grad * np.cos(input))
    def sin(input: Tensor, *, out: Out = None) -> Tensor:
        return elementwise(np.sin, input, out=out, dtype=floating)

The decorator gives the derivative for each parameter (see `tensorlab.autograd.recording`), and the
body computes with numpy. `x.sin()` is `method(sin)`, and `x.sin_()` is `in_place(sin)`.
"""

from __future__ import annotations

import contextvars
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, cast

import numpy as np

from tensorlab.autograd import errors, history
from tensorlab.autograd.graph import Node
from tensorlab.autograd.mode import no_grad, state
from tensorlab.autograd.recording import Recording, Rule
from tensorlab.core import layouts
from tensorlab.core.arguments import gathered
from tensorlab.core.results import Out, deliver, fresh
from tensorlab.core.tensor import Tensor
from tensorlab.ops.signatures import Signature

Function = TypeVar("Function", bound=Callable[..., Any])

# PyTorch overflows and divides by zero without a word. numpy keeps its warning settings in a
# context, and running in a ready-made quiet one costs a tenth of `with np.errstate(...)`.
_QUIET = contextvars.Context()
_QUIET.run(np.seterr, all="ignore")


class Definition:
    def __init__(self, compute: Callable[..., Any], derivatives: Mapping[str, Rule]) -> None:
        self.compute, self.derivatives = compute, derivatives
        self.signature = Signature(compute)

    def run(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            return _QUIET.copy().run(self.compute, *args, **kwargs)
        except MemoryError as error:
            raise RuntimeError(f"DefaultCPUAllocator: can't allocate memory. {error}") from None

    def run_recorded(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Node]:
        """Run, and also give the node that can later carry a gradient back through this call."""
        name, arguments = self.signature.name, self.signature.bind(args, kwargs)
        if arguments.get("out") is not None:
            raise errors.out_with_grad(name)
        recording = Recording(name, self.derivatives, arguments)
        with no_grad():
            result = self.run(args, kwargs)
        return result, recording.finish(*(result[:2] if isinstance(result, tuple) else [result]))


_DEFINITIONS: dict[Callable[..., Any], Definition] = {}


def operation(**derivatives: Rule) -> Callable[[Function], Function]:
    """Define an operation that computes new values.

    If a floating result depends on a parameter with no derivative, `backward` refuses it by name.
    """

    def decorate(compute: Function) -> Function:
        definition = Definition(compute, derivatives)

        @functools.wraps(compute)
        def call(*args: Any, **kwargs: Any) -> Any:
            args = definition.signature.read(args, kwargs)
            if not is_recorded(args, kwargs):
                return definition.run(args, kwargs)
            if not derivatives and kwargs.get("out") is not None:
                return definition.run(args, kwargs)  # a comparison has nothing to differentiate
            result, node = definition.run_recorded(args, kwargs)
            values = result[0] if isinstance(result, tuple) else result
            if values.dtype.is_floating_point:
                history.set_node(values, node)
            return result

        _DEFINITIONS[call] = definition
        return cast(Function, call)

    return decorate


def write(**derivatives: Rule) -> Callable[[Function], Function]:
    """Define an operation that overwrites its first argument, and returns it."""

    def decorate(compute: Function) -> Function:
        definition = Definition(compute, derivatives)

        @functools.wraps(compute)
        def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            args = definition.signature.read((input, *args), kwargs)
            if not (is_recorded(args, kwargs) and input.dtype.is_floating_point):
                definition.run(args, kwargs)
                input._storage.record_write(compute.__name__)
                return input
            history.check_write(input)
            _, node = definition.run_recorded(args, kwargs)
            input._storage.record_write(compute.__name__)
            history.record_write(input, node)
            return input

        return cast(Function, call)

    return decorate


def composite(compute: Function) -> Function:
    """Define an operation that is made of views and other operations, which record themselves."""
    signature = Signature(compute)

    @functools.wraps(compute)
    def call(*args: Any, **kwargs: Any) -> Any:
        return compute(*signature.read(args, kwargs), **kwargs)

    return cast(Function, call)


def into(out: Out, result: Tensor, name: str) -> Tensor:
    """How a composite operation honours `out=`."""
    if out is None:
        return result
    if is_recorded((result, out), {}):
        raise errors.out_with_grad(name)
    return deliver(result._window(), out)


def is_recorded(args: Iterable[Any], kwargs: dict[str, Any]) -> bool:
    """Whether autograd needs to know of a call with these arguments."""
    for argument in (*args, *kwargs.values()) if kwargs else args:
        if isinstance(argument, Tensor):
            base = argument._base  # `history.requires_grad`, spelled out: every call passes here
            if argument._requires_grad or (base is not None and base._requires_grad):
                return state.recording
        elif isinstance(argument, (list, tuple)) and is_recorded(argument, {}):
            return True
    return False


def method(function: Function) -> Function:
    """The method form: the same function, but with no `out=`."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if "out" in kwargs:
            raise _no_out(function.__name__)
        return function(*args, **kwargs)

    return cast(Function, call)


def method_of_sizes(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """The method form of a function that takes a tuple: `x.permute(1, 0)` may drop the brackets."""

    @functools.wraps(function)
    def call(self: Tensor, *sizes: Any, **kwargs: Any) -> Tensor:
        return function(self, gathered(sizes), **kwargs) if sizes else function(self, **kwargs)

    return call


def in_place(function: Function) -> Function:
    """The form with an underscore: the same computation, with `out` set to the input itself."""
    definition, name = _DEFINITIONS[function], f"{function.__name__}_"

    @functools.wraps(function)
    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if "out" in kwargs:
            raise _no_out(name)
        args = definition.signature.read((input, *args), kwargs)
        if is_recorded(args, kwargs) and input.dtype.is_floating_point:
            _recorded_in_place(definition, args, kwargs)
        else:
            kwargs["out"] = input
            definition.run(args, kwargs)
        input._storage.last_write = name
        return input

    return cast(Function, named_in_place(call, function))


def named_in_place(form: Function, function: Callable[..., Any]) -> Function:
    form.__name__ = form.__qualname__ = f"{function.__name__}_"
    form.__doc__ = (
        f"Like `{function.__name__}`, but in place: it changes `input` itself, and returns it.\n\n"
        f"    `{function.__name__}`: {function.__doc__}"
    )
    return form


def _recorded_in_place(
    definition: Definition, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> None:
    """Record the call on a copy of the old values, which a derivative may need, and then write."""
    target = args[0]
    history.check_write(target)
    before = fresh(target._window(), layouts.like(target._geometry))
    if node := history.node_of(target):
        before._grad_fn, before._requires_grad = node, True
    _, node = definition.run_recorded((before, *args[1:]), kwargs)
    with no_grad():
        definition.run(args, kwargs | {"out": target})
    for saved in node.saved:
        if saved.name == "result":
            saved.keep(target)
    history.record_write(target, node)


def _no_out(name: str) -> TypeError:
    return TypeError(
        f"{name}() got an unexpected keyword argument 'out'. Methods never take it; "
        "many functions, written as torch.name(x, out=y), do."
    )
