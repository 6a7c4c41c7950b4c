"""Putting saved values back into a module."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

from tensorlab import Tensor
from tensorlab.language import say


class IncompatibleKeys(NamedTuple):
    """The names that only the module has, and those that only the saved state has."""

    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return "_IncompatibleKeys(missing_keys={}, unexpected_keys={})".format(*self)


def copy_into(
    own: Mapping[str, Tensor], saved: Mapping[str, Any], strict: bool, owner: str
) -> IncompatibleKeys:
    """Nothing is written unless everything fits, so a refused state leaves the module whole."""
    if not isinstance(saved, Mapping):
        raise TypeError(
            f"Expected state_dict to be dict-like, got {type(saved)}. "
            + say("Pass what torch.load(path) or another module's .state_dict() gives.")
        )
    # Batch norm's count may be absent, as it is from weights that were saved before it existed.
    missing = [k for k in own if k not in saved and not k.endswith("num_batches_tracked")]
    keys = IncompatibleKeys(missing, [k for k in saved if k not in own])
    shared = [name for name in own if name in saved]
    problems = [
        f"{kind} key(s) in state_dict: " + ", ".join(f'"{name}"' for name in names) + ". "
        for kind, names in zip(("Missing", "Unexpected"), keys, strict=True)
        if names and strict
    ]
    problems += filter(None, (_misfit(name, own[name], saved[name]) for name in shared))
    if problems:
        raise RuntimeError("\n\t".join([f"Error(s) in loading state_dict for {owner}:", *problems]))
    if any(own[name].is_meta and not saved[name].is_meta for name in shared):
        advice = say("It has no slots for the values. Call model.to_empty(device=...) first.")
        warnings.warn(f"copying to a meta parameter is a no-op. {advice}", stacklevel=3)
    for name in shared:
        own[name].copy_(saved[name].detach())
    return keys


def _misfit(name: str, own: Tensor, saved: object) -> str | None:
    if not isinstance(saved, Tensor):
        return (
            f'While copying the parameter named "{name}", expected torch.Tensor or Tensor-like '
            f"object from checkpoint but received {type(saved)}"
        )
    if saved.shape != own.shape:
        return (
            f"size mismatch for {name}: copying a param with shape {saved.shape} from checkpoint, "
            f"the shape in current model is {own.shape}."
        )
    return None
