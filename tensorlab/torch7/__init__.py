"""Lua Torch7, as a dialect of the same core. Everything counts from 1.

>>> from tensorlab import torch7 as torch
>>> torch.range(1, 6).view(2, 3).select(2, 1)
 1
 4
[torch.DoubleTensor of size 2]
"""

import typing as _typing

from tensorlab.torch7 import base, storage
from tensorlab.torch7.base import getdefaulttensortype, setdefaulttensortype
from tensorlab.torch7.classes import (
    LuaFunction,
    UnknownObject,
    class_,
    isStorage,
    isTensor,
    isTypeOf,
    type,
    typename,
)
from tensorlab.torch7.cmdline import CmdLine
from tensorlab.torch7.files.fields import FormatError
from tensorlab.torch7.files.file import File
from tensorlab.torch7.files.kinds import DiskFile, MemoryFile, PipeFile
from tensorlab.torch7.files.saving import deserialize, load, save, serialize
from tensorlab.torch7.generator import Generator
from tensorlab.torch7.maths.making import (
    cat,
    eye,
    linspace,
    ones,
    range,
    repeatTensor,
    reshape,
    zeros,
)
from tensorlab.torch7.maths.pointwise import (
    abs,
    add,
    cdiv,
    ceil,
    clamp,
    cmul,
    cos,
    csub,
    div,
    eq,
    equal,
    exp,
    floor,
    fmod,
    ge,
    gt,
    le,
    log,
    lt,
    mul,
    ne,
    pow,
    remainder,
    round,
    sigmoid,
    sin,
    sqrt,
    tanh,
)
from tensorlab.torch7.maths.products import addmm, dot, ger, mm, mv
from tensorlab.torch7.maths.reductions import (
    cumsum,
    max,
    mean,
    min,
    norm,
    prod,
    sort,
    std,
    sum,
    var,
)
from tensorlab.torch7.maths.sampling import (
    bernoulli,
    normal,
    rand,
    randn,
    random,
    randperm,
    uniform,
)
from tensorlab.torch7.sampling import initialSeed, manualSeed, seed
from tensorlab.torch7.storage import (
    ByteStorage,
    CharStorage,
    DoubleStorage,
    FloatStorage,
    HalfStorage,
    IntStorage,
    LongStorage,
    ShortStorage,
)
from tensorlab.torch7.tensor import (
    ByteTensor,
    CharTensor,
    DoubleTensor,
    FloatTensor,
    HalfTensor,
    IntTensor,
    LongTensor,
    ShortTensor,
    fromTensorlab,
)
from tensorlab.torch7.tester import Tester, TestSuite
from tensorlab.torch7.timer import Timer

__all__ = [
    "ByteStorage",
    "ByteTensor",
    "CharStorage",
    "CharTensor",
    "CmdLine",
    "DiskFile",
    "DoubleStorage",
    "DoubleTensor",
    "File",
    "FloatStorage",
    "FloatTensor",
    "FormatError",
    "Generator",
    "HalfStorage",
    "HalfTensor",
    "IntStorage",
    "IntTensor",
    "LongStorage",
    "LongTensor",
    "LuaFunction",
    "MemoryFile",
    "PipeFile",
    "ShortStorage",
    "ShortTensor",
    "TestSuite",
    "Tester",
    "Timer",
    "UnknownObject",
    "abs",
    "add",
    "addmm",
    "bernoulli",
    "cat",
    "cdiv",
    "ceil",
    "clamp",
    "class_",
    "cmul",
    "cos",
    "csub",
    "cumsum",
    "deserialize",
    "div",
    "dot",
    "eq",
    "equal",
    "exp",
    "eye",
    "floor",
    "fmod",
    "fromTensorlab",
    "ge",
    "ger",
    "getdefaulttensortype",
    "gt",
    "initialSeed",
    "isStorage",
    "isTensor",
    "isTypeOf",
    "le",
    "linspace",
    "load",
    "log",
    "lt",
    "manualSeed",
    "max",
    "mean",
    "min",
    "mm",
    "mul",
    "mv",
    "ne",
    "norm",
    "normal",
    "ones",
    "pow",
    "prod",
    "rand",
    "randn",
    "random",
    "randperm",
    "range",
    "remainder",
    "repeatTensor",
    "reshape",
    "round",
    "save",
    "seed",
    "serialize",
    "setdefaulttensortype",
    "sigmoid",
    "sin",
    "sort",
    "sqrt",
    "std",
    "sum",
    "tanh",
    "type",
    "typename",
    "uniform",
    "var",
    "zeros",
]

# Torch7 also spells these `torch.view(x, ...)`.
_METHODS_AS_FUNCTIONS = ("expand", "expandAs", "permute", "squeeze", "view", "viewAs", "totable")


def __getattr__(name: str) -> _typing.Any:
    """`Tensor` and `Storage` are looked up each time, since the default type can change."""
    if name == "Tensor":
        return base.BaseTensor._default
    if name == "Storage":
        return storage.STORAGE_TYPES[base.BaseTensor._default._dtype]
    if name in _METHODS_AS_FUNCTIONS:
        return getattr(DoubleTensor, name)  # every type has the same ones
    raise AttributeError(f"the Torch7 dialect has no torch.{name}")
