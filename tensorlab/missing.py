"""What the library, or a part such as `torch.nn`, says of a name that it leaves out."""

import sys
from collections.abc import Callable
from typing import NoReturn

from tensorlab.language import say

_PARTS = {"tensorlab"}


def explains_imports(module: str) -> None:
    """Answer a failed import from this module with its `__getattr__`'s reason."""
    _PARTS.add(module)
    vars(sys.modules[module]).setdefault("__path__", [])  # Python asks only about packages


def explain_missing(module: str) -> Callable[[str], NoReturn]:
    """A `__getattr__` for the module with this `__name__`."""
    explains_imports(module)

    def refuse(name: str) -> NoReturn:
        from difflib import get_close_matches  # not worth a slower `import tensorlab`

        offered = [it for it in vars(sys.modules[module]) if not it.startswith("_")]
        why = say(
            "If PyTorch has {name}, then tensorlab leaves it out: it has only what a first "
            "network needs. What you have learned here carries over to PyTorch.",
            name=f"{module.replace('tensorlab', 'torch')}.{name}",
        )
        if name in ("hessian", "hvp", "vhp", "gradgradcheck"):
            why = say(
                "tensorlab leaves out higher derivatives such as {name}: its backward pass "
                "computes plain numbers and is not itself recorded.",
                name=name,
            )
        elif name.removesuffix("Cell") in ("RNN", "LSTM", "GRU"):
            why = say(
                "tensorlab leaves out recurrent layers such as {name}. Write one as a loop over "
                "the steps with nn.Linear, or use PyTorch.",
                name=name,
            )
        elif near := get_close_matches(name, offered, 1, cutoff=0.8):
            why += " " + say("The nearest name here is {name}.", name=near[0])
        raise AttributeError(f"module {module!r} has no attribute {name!r}. {why}")

    return refuse


class _MissingModules:
    """Python asks this last, so `import tensorlab.fft` and `from tensorlab import fft` say why."""

    @staticmethod
    def find_spec(fullname: str, path: object = None, target: object = None) -> None:
        package, _, name = fullname.rpartition(".")
        if package in _PARTS:
            try:
                getattr(sys.modules[package], name)
            except AttributeError as error:
                # Python would replace an error that has a `name` with its own "cannot import".
                raise ModuleNotFoundError(*error.args) from None


sys.meta_path.append(_MissingModules)
