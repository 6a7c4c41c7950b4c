"""What an exception says of the answer that raised it.

The error may be Python's or real PyTorch's, which carry no reason but their opening words.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable
from difflib import get_close_matches

import tensorlab
from tensorlab.core.rules.left_out import LeftOut
from tensorlab.course.exercise import Raised
from tensorlab.language import say

METHOD = r"(builtin_function_or_method|method|function)"

# An exception's name is that of the first pattern found in "Kind: its first sentence".
PATTERNS = {
    "endless-recursion": r"^RecursionError",
    "undefined-name": r"^(NameError|UnboundLocalError)",
    "method-not-called": rf"'{METHOD}'|(not|got|assign an?) {METHOD}\b|<bound method",
    "not-callable": r"object is not callable",
    "none-used": r"NoneType",
    "pair-for-tensor": r"return_types|'(max|min|sort|topk|median|mode)'",
    "write-to-tuple": r"'(tuple|Size|torch.Size)' object does not support item|can't set attribute",
    "unknown-attribute": r"^AttributeError",
    "unknown-keyword": r"unexpected keyword argument",
    "sequence-arithmetic": r"can't multiply sequence|can only concatenate (list|tuple)"
    r"|unsupported operand.*'(list|tuple)'",
    "not-recorded": r"does not require grad",
    "write-to-leaf": r"leaf Variable that requires grad",
    "saved-value-changed": r"modified by an inplace operation",
    "graph-reused": r"through the graph a second time",
    "overlapping-write": r"single memory location",
    "wrong-count-unpacked": r"values to unpack",
    "caret-for-power": r"bitwise_xor|operand type\(s\) for \^",
    "mask-as-condition": r"Boolean value of Tensor with",
    "one-number-needed": r"only one element tensors|converted to Scalar|only for scalar outputs",
    "impossible-view": r"view size is not compatible",
    "negative-step": r"step must be greater than zero",
    "negative-stride": r"(?i)negative stride|stride in the given numpy array is negative",
    "outside-storage": r"out of bounds for storage|buffer is too short",
    "wrong-dtype": r"can't be cast|could not infer output dtype|only support floating"
    r"|without overflow"
    r"|same dtype|expected scalar type|[Oo]nly Tensors of floating point|not implemented for '",
    "shape-mismatch": r"must match|broadcast|is invalid for input|cannot be multiplied|equal size"
    r"|size mismatch|shape mismatch|same number of dimensions|inconsistent tensor size"
    r"|expanded size|needs tensors of|maximum size for tensor"
    r"|D tensors expected|must be a matrix|expected .*-?dim|number of dims|number of dimensions",
    "index-out-of-range": r"^IndexError|out of (range|bounds)",
    "argument-count": r"\(\) (missing \d+ required|takes .* positional argument|got multiple)",
    "wrong-arguments": r"^TypeError|Could not infer dtype of",
}
# What numpy, lists and other libraries call a tensor's methods.
OTHER_NAMES = {
    **dict.fromkeys(["copy", "deepcopy"], "clone"),
    **dict.fromkeys(["astype", "cast"], "to"),
    **dict.fromkeys(["reverse", "reversed"], "flip"),
    **dict.fromkeys(["len", "length"], "numel"),
    **dict.fromkeys(["average", "avg"], "mean"),
    **{"expand_dims": "unsqueeze", "power": "pow", "array": "tensor", "strides": "stride"},
    **{"offset": "storage_offset", "value": "item", "gradient": "grad", "count": "sum"},
}


def misconception_behind(failure: Raised) -> str:
    text = f"{failure.kind}: {_first_sentence(failure)}"
    return next((name for name, mark in PATTERNS.items() if re.search(mark, text)), "exception")


def about_the_name(failure: Raised) -> str:
    """Advice on an AttributeError, where its owner is a tensor or the name is a tensor's."""
    found = re.search(r"'([\w.]+)'(?: object)? has no attribute '(\w+)'", failure.text)
    if not found:
        return ""
    owner, name = found.groups()
    if owner in ("list", "tuple", "int", "float", "numpy.ndarray"):
        if name not in dir(tensorlab.Tensor):
            return ""
        return say(
            "`{name}` belongs to tensors, but what stands before the dot is of type `{kind}`.",
            name=name,
            kind=owner,
        )
    if owner not in ("Tensor", "Parameter", "tensorlab", "torch"):
        return ""
    methods, functions = dir(tensorlab.Tensor), dir(tensorlab)
    own, other = (methods, functions) if owner.istitle() else (functions, methods)
    meant = OTHER_NAMES.get(name, name if name in other else nearest(name, own))
    if name in ("append", "extend", "insert", "pop", "remove"):
        return say("`{name}` belongs to lists. A tensor cannot grow or shrink.", name=name)
    if meant in (*own, *other):
        is_method = meant in methods and (own is methods or meant not in functions)
        return say("Did you mean `{near}`?", near=f"x.{meant}" if is_method else f"torch.{meant}")
    if owner != "tensorlab" and name not in vars(LeftOut):
        return ""
    return say(
        "Check its spelling. If PyTorch does have it, your answer may be right there, but here it "
        "needs another way."
    )


def about_the_call(failure: Raised) -> str:
    """How the method that got the wrong arguments is called."""
    name = failure.text.partition("(")[0]
    method = getattr(tensorlab.Tensor, name, None)
    if not inspect.isfunction(method):
        return ""
    _, *parameters = inspect.signature(method).parameters.values()
    listed = ", ".join(p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD)
    advice = say("As a method, it is `{call}`.", call=f"x.{name}({listed})")
    if name == "transpose":  # numpy's is another thing
        advice += " " + say("It exchanges two dimensions. `permute` takes the order of them all.")
    return advice


def nearest(name: str, names: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, list(names), 1, 0.75)), None)


def opening(failure: Raised) -> list[str]:
    """An error's first words, which are the same in tensorlab and in PyTorch."""
    return [failure.kind, *re.findall(r"[A-Za-z]+", _first_sentence(failure))[:4]]


def _first_sentence(failure: Raised) -> str:
    """What follows it is ours, and may be in any language."""
    return re.split(r"\n|(?<=[^.]\.) ", failure.text)[0]
