"""More inputs for an exercise: the values of one of its own, laid out otherwise in storage.

An offset breaks no task's promise. Other strides might, so they are tried only on a parameter that
the exercise itself gives a tensor that is not contiguous. A layout that its solution cannot manage
is left out.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np

import tensorlab
from tensorlab.course.exercise import Behaviour, Exercise
from tensorlab.course.trials.inputs import independent_assignments
from tensorlab.course.trials.running import run
from tensorlab.course.trials.trial import Case, Trial, cases_of
from tensorlab.course.trials.values import Block, as_code


@cache
def with_other_layouts(exercise: Exercise) -> Exercise:
    if exercise.is_prediction or isinstance(exercise.source, Behaviour):
        return exercise
    cases = [case for case in cases_of(exercise) if case.tensors]
    if not cases:
        return exercise
    model = min(cases, key=lambda case: (case.is_trivial, -case.tensors[0].ndim, case.size))
    spelled, plain = independent_assignments(model.line), _plain_tensors(model)
    strided = {
        name for case in cases for name, x in _plain_tensors(case).items() if not x.is_contiguous()
    }
    layouts = {_further_along: {*plain}, _transposed: strided, _with_gaps: strided}
    lines = []
    for layout, names in layouts.items():
        anew = {name: layout(x.numpy()) for name, x in plain.items() if name in names}
        if spelled and anew:
            line = "; ".join(f"{name} = {anew.get(name, code)}" for name, code in spelled.items())
            if not Trial(exercise, model, run(exercise, exercise.source, line)).fault:
                lines.append(line)
    return replace(exercise, inputs=[*exercise.inputs, *dict.fromkeys(lines)])


def _plain_tensors(case: Case) -> dict[str, tensorlab.Tensor]:
    """The arguments that `torch.tensor` could make again from their values alone."""
    return {
        name: x
        for name, x in case.given.items()
        if type(x) is tensorlab.Tensor and x.ndim and x.numel() and not x.requires_grad
    }


def _further_along(values: Block) -> str:
    return _literal(np.concatenate([np.zeros_like(values[:1]), values])) + "[1:]"


def _with_gaps(values: Block) -> str:
    """Every other slot, in rows of odd length, so that no two dimensions can be merged."""
    padded = np.zeros((*values.shape[:-1], 2 * values.shape[-1] + 1), values.dtype)
    padded[..., 1::2] = values
    return _literal(padded) + ("[..., 1::2]" if values.ndim > 1 else "[1::2]")


def _transposed(values: Block) -> str:
    if values.ndim < 2:
        return _with_gaps(values)
    return _literal(values.swapaxes(0, -1)) + (".T" if values.ndim == 2 else ".transpose(0, -1)")


def _literal(values: Block) -> str:
    is_default = values.dtype.name in ("int64", "float32", "bool")
    dtype = "" if is_default else f", dtype=torch.{values.dtype.name}"
    return f"torch.tensor({as_code(values.tolist())}{dtype})"
