"""An operation is written once, as a function. `forms` derives its other forms.

    @operation(input=lambda grad, input: grad * np.cos(input))
    def sin(input: Tensor, *, out: Out = None) -> Tensor:
        return elementwise(np.sin, input, out=out, dtype=floating)

The decorator gives the derivative for each parameter (see `tensorlab.autograd.recording`), and the
body computes with numpy.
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
from tensorlab.autograd.recording import Derivative, PendingNode
from tensorlab.core import layouts
from tensorlab.core.arguments import LISTS
from tensorlab.core.devices import CPU, GPU, META, Device, computing_on
from tensorlab.core.results import Out, copied, deliver
from tensorlab.core.rules import mixing
from tensorlab.core.tensor import Tensor
from tensorlab.ops.signatures import Signature

Defined = TypeVar("Defined", bound=Callable[..., Any])


def _context_on(device: Device) -> contextvars.Context:
    """Where an operation runs: it knows its device, and as in PyTorch it overflows quietly.

    Running in a ready-made context costs a tenth of `with np.errstate(...)`.
    """
    context = contextvars.Context()
    context.run(np.seterr, all="ignore")
    context.run(computing_on.set, device)
    return context


_CONTEXTS = {device.type: _context_on(device) for device in (CPU, META, GPU)}


class Definition:
    def __init__(self, compute: Callable[..., Any], derivatives: Mapping[str, Derivative]) -> None:
        self.compute, self.derivatives = compute, derivatives
        self.signature = Signature(compute)

    def run(self, args: tuple[Any, ...], kwargs: dict[str, Any], device: Device = CPU) -> Any:
        try:
            run = _CONTEXTS[device.type].copy().run
            return run(self.compute, *args, **kwargs) if kwargs else run(self.compute, *args)
        except MemoryError as error:
            raise RuntimeError(f"DefaultCPUAllocator: can't allocate memory. {error}") from None

    def run_recorded(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], device: Device
    ) -> tuple[Any, Node]:
        """Run, and also give the node that can later carry a gradient back through this call."""
        name, arguments = self.signature.name, self.signature.bind(args, kwargs)
        if arguments.get("out") is not None:
            raise errors.out_with_grad(name)
        pending = PendingNode(name, self.derivatives, arguments)
        state.recording = False
        try:
            result = self.run(args, kwargs, device)
        finally:
            state.recording = True
        return result, pending.finish(*(result[:2] if isinstance(result, tuple) else [result]))

    def overwrite(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        """Run with `out` set to the first argument."""
        target, plain = args[0], _is_plain(args, kwargs)
        device = CPU if plain else self.device(args, kwargs, target)
        if plain or not (is_recorded(args, kwargs) and target.dtype.is_floating_point):
            kwargs["out"] = target
            self.run(args, kwargs, device)
            return
        # Record the call on a copy of the old values, which a derivative may need, and then write.
        history.check_write(target)
        before = copied(target._window(), layouts.like(target._geometry), device)
        if node := history.node_of(target):
            before._grad_fn, before._requires_grad = node, True
        _, node = self.run_recorded((before, *args[1:]), kwargs, device)
        with no_grad():
            self.run(args, kwargs | {"out": target}, device)
        for saved in node.saved:
            if saved.name == "result":
                saved.keep(target)
        history.record_write(target, node)

    def device(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], target: Tensor | None = None
    ) -> Device:
        """Where a call runs. `target` is the tensor that it overwrites."""
        if mixing.all_on_cpu(args) and mixing.all_on_cpu(kwargs.values()):
            return CPU
        arguments = self.signature.bind(args, kwargs)
        return mixing.common_device(self.signature.name, arguments, target)


DEFINITIONS: dict[Callable[..., Any], Definition] = {}


def operation(**derivatives: Derivative) -> Callable[[Defined], Defined]:
    """Define an operation that computes new values.

    If a floating result depends on a parameter with no derivative, `backward` refuses it by name.
    """

    def decorate(compute: Defined) -> Defined:
        definition = Definition(compute, derivatives)

        @functools.wraps(compute)
        def call(*args: Any, **kwargs: Any) -> Any:
            args = definition.signature.read(args, kwargs)
            if _is_plain(args, kwargs):
                return definition.run(args, kwargs)
            device = definition.device(args, kwargs)
            # A comparison has nothing to differentiate, so it may have an `out`.
            if not is_recorded(args, kwargs) or (not derivatives and kwargs.get("out") is not None):
                return definition.run(args, kwargs, device)
            result, node = definition.run_recorded(args, kwargs, device)
            values = result[0] if isinstance(result, tuple) else result
            if values.dtype.is_floating_point:
                history.set_node(values, node)
            return result

        DEFINITIONS[call] = definition
        return cast(Defined, call)

    return decorate


def write(**derivatives: Derivative) -> Callable[[Defined], Defined]:
    """Define an operation that overwrites its first argument, and returns it."""

    def decorate(compute: Defined) -> Defined:
        definition = Definition(compute, derivatives)

        @functools.wraps(compute)
        def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            args = definition.signature.read((input, *args), kwargs)
            device = definition.device(args, kwargs, input)
            if not (is_recorded(args, kwargs) and input.dtype.is_floating_point):
                definition.run(args, kwargs, device)
                input._storage.record_write(compute.__name__)
                return input
            history.check_write(input)
            _, node = definition.run_recorded(args, kwargs, device)
            input._storage.record_write(compute.__name__)
            history.record_write(input, node)
            return input

        return cast(Defined, call)

    return decorate


def composite(compute: Defined) -> Defined:
    """Define an operation that is made of views and other operations, which record themselves."""
    signature = Signature(compute)

    @functools.wraps(compute)
    def call(*args: Any, **kwargs: Any) -> Any:
        args = signature.read(args, kwargs)
        return compute(*args, **kwargs) if kwargs else compute(*args)

    return cast(Defined, call)


def into(out: Out, result: Tensor, name: str) -> Tensor:
    """How a composite operation honours `out=`."""
    if out is None:
        return result
    if is_recorded((result, out), {}):
        raise errors.out_with_grad(name)
    mixing.common_device(name, {"input": result}, out)
    return deliver(result._window(), out)


def _is_plain(args: Iterable[Any], kwargs: dict[str, Any] | None = None) -> bool:
    """Whether a call involves neither gradients nor devices, as most do not."""
    for argument in (*args, *kwargs.values()) if kwargs else args:
        if isinstance(argument, Tensor):
            if argument._storage.device is not CPU:
                return False
            base = argument._base
            is_tracked = argument._requires_grad or (base is not None and base._requires_grad)
            if is_tracked and state.recording:
                return False
        elif isinstance(argument, LISTS) and not _is_plain(argument):
            return False
    return True


def is_recorded(args: Iterable[Any], kwargs: dict[str, Any]) -> bool:
    """Whether autograd needs to know of a call with these arguments."""
    for argument in (*args, *kwargs.values()) if kwargs else args:
        if isinstance(argument, Tensor):
            if history.requires_grad(argument):
                return state.recording
        elif isinstance(argument, LISTS) and is_recorded(argument, {}):
            return True
    return False
