"""The forms of an operation: `x.sin()` is `method(sin)`, and `x.sin_()` is `in_place(sin)`.

Each has a signature and a docstring that are true of that form, and shows the operation's source.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, cast

from tensorlab.autograd import history
from tensorlab.autograd.graph import node_class
from tensorlab.autograd.names import in_place_name
from tensorlab.core.arguments import gathered
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops.defining import DEFINITIONS, Defined, is_recorded


class _WithoutOut:
    """Stands between a form and its function, so that `?` shows no `out=` and `??` the source.

    The signature is worked out only when it is asked for, which keeps `import tensorlab` quick.
    """

    def __init__(self, function: Callable[..., Any], *first: str) -> None:
        self.__wrapped__, self.first = function, first

    @property
    def __signature__(self) -> inspect.Signature:
        signature = inspect.signature(self.__wrapped__)
        first = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in self.first]
        kept = [parameter for name, parameter in signature.parameters.items() if name != "out"]
        return signature.replace(parameters=[*first, *kept])


def _form_of(function: Defined, form: Any, name: str, doc: str | None, *first: str) -> Defined:
    form.__module__, form.__annotations__ = function.__module__, function.__annotations__
    form.__name__, form.__qualname__, form.__doc__ = name, f"Tensor.{name}", doc
    form.__wrapped__ = _WithoutOut(function, *first)
    return cast(Defined, form)


def _no_out(name: str) -> TypeError:
    return TypeError(
        f"{name}() got an unexpected keyword argument 'out'. "
        + say("Methods never take it; many functions, written as torch.name(x, out=y), do.")
    )


def method(function: Defined) -> Defined:
    """The method form: the same function, but with no `out=`."""
    if "out" not in function.__annotations__:
        return function

    def call(*args: Any, **kwargs: Any) -> Any:
        if not kwargs:
            return function(*args)
        if "out" in kwargs:
            raise _no_out(function.__name__)
        return function(*args, **kwargs)

    return _form_of(function, call, function.__name__, function.__doc__)


def method_of_sizes(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """The method form of a function that takes a tuple: `x.permute(1, 0)` may drop the brackets."""

    def call(self: Tensor, *sizes: Any, **kwargs: Any) -> Tensor:
        if not sizes:
            return function(self, **kwargs)
        dims = gathered(sizes)
        return function(self, dims, **kwargs) if kwargs else function(self, dims)

    return _form_of(function, call, function.__name__, function.__doc__)


def new_form(factory: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """A method such as `x.new_zeros(3)`: the factory, with the dtype and device of `x`."""
    name = f"new_{factory.__name__}"

    def call(self: Tensor, *args: Any, dtype: Any = None, device: Any = None, **kwargs: Any) -> Any:
        if "out" in kwargs:
            raise _no_out(name)
        device = self.device if device is None else device
        return factory(*args, dtype=dtype or self.dtype, device=device, **kwargs)

    opening = f"`{factory.__name__}`, but by default with this tensor's dtype and device."
    return _form_of(factory, call, name, f"{opening}\n\n    {factory.__doc__}", "self")


def in_place(function: Defined) -> Defined:
    """The form with an underscore: the same computation, with `out` set to the input itself."""
    definition, name = DEFINITIONS[function], f"{function.__name__}_"

    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if "out" in kwargs:
            raise _no_out(name)
        definition.overwrite(definition.signature.read((input, *args), kwargs), kwargs)
        input._storage.last_write = name
        return input

    return _form_of(function, call, name, _in_place_doc(function, "overwrites the elements of"))


def view_in_place(function: Defined) -> Defined:
    """The form with an underscore of a view: the tensor itself takes on the view's geometry."""
    name = f"{function.__name__}_"

    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if is_recorded((input,), {}):
            history.check_write(input)
        view = function(input, *args, **kwargs)
        made = view._grad_fn  # taken now: after the write, the view would describe itself afresh
        input._point_at(input._storage, view._geometry)
        input._storage.record_write(name)
        input._accumulator = None
        if made is not None:
            history.set_node(input, node_class(in_place_name(made.name()))(input, made.edges))
        return input

    return _form_of(function, call, name, _in_place_doc(function, "changes the geometry of"))


def _in_place_doc(function: Callable[..., Any], effect: str) -> str:
    name = function.__name__
    doc = (function.__doc__ or "").replace(" Gives a copy.", "").replace(" Gives a view.", "")
    meaning, prompt, example = doc.partition(">>>")
    return (
        f"`{name}` in place: it {effect} `input` itself, and returns `input`.\n\n"
        f"    {meaning}The example is of `{name}`, which leaves its input as it is.\n\n"
        f"    {prompt}{example}"
    )
