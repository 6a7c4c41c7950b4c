"""A readable tensor library that behaves as PyTorch does: `import tensorlab as torch`.

This file only gathers the public names. Start reading at `tensorlab.core`.
"""

# isort: skip_file
# fmt: off
import importlib as _importlib
import typing as _typing
from math import e, inf, nan, pi

from tensorlab import autograd
from tensorlab.autograd.attributes import detach, detach_
from tensorlab.autograd.mode import enable_grad, is_grad_enabled, no_grad, set_grad_enabled
from tensorlab.core.devices import Device as device, get_default_device, set_default_device
from tensorlab.core.dtypes import (
    DType as dtype, bool_ as bool, uint8, int8, int16, int32, int64, float16, float32, float64,
    bfloat16, get_default_dtype, set_default_dtype,
)
from tensorlab.core.generator import Generator
from tensorlab.core.layouts import (
    Layout as layout, MemoryFormat as memory_format, channels_last, channels_last_3d,
    contiguous_format, preserve_format, strided,
)
from tensorlab.core.limits import finfo, iinfo
from tensorlab.core.rules.left_out import why_missing as _why_missing
from tensorlab.core.rules.promotion import can_cast, promote_types, result_type
from tensorlab.core.size import Size
from tensorlab.core.tensor import Tensor
from tensorlab.ops import methods as _methods  # noqa: F401 - importing it gives Tensor its methods
from tensorlab import einops_support as _einops_support  # noqa: F401
from tensorlab import pickles as _pickles  # noqa: F401 - and this tells pickle how to store them

# Making tensors
from tensorlab.ops.making.creation import (
    arange, empty, empty_like, empty_strided, eye, full, full_like, linspace, logspace, ones,
    ones_like, range, zeros, zeros_like,
)
from tensorlab.ops.making.from_data import (
    as_tensor, asarray, from_dlpack, from_numpy, frombuffer, tensor,
)
from tensorlab.ops.making.sampling import (
    bernoulli, default_generator, get_rng_state, initial_seed, manual_seed, multinomial, normal,
    rand, rand_like, randint, randint_like, randn, randn_like, randperm, seed, set_rng_state,
)
from tensorlab.ops.making.typed_tensors import (
    BoolTensor, ByteTensor, CharTensor, DoubleTensor, FloatTensor, HalfTensor, IntTensor,
    LongTensor, ShortTensor, BFloat16Tensor, float_storage as Storage,
)
from tensorlab.ops.facts import conj, is_complex, is_floating_point, is_storage, is_tensor, numel

# Views
from tensorlab.ops.views.reshaping import (
    atleast_1d, atleast_2d, atleast_3d, flatten, ravel, reshape, unflatten,
)
from tensorlab.ops.views.repointing import resize_as_
from tensorlab.ops.views.splitting import (
    chunk, dsplit, hsplit, split, split_with_sizes, tensor_split, unbind, vsplit,
)
from tensorlab.ops.views.moves import (
    as_strided, broadcast_shapes, broadcast_tensors, broadcast_to, diagonal, meshgrid, movedim,
    matrix_transpose as adjoint, narrow, permute, select, squeeze, swapaxes, t, transpose,
    unsqueeze,
)

# Moving elements
from tensorlab.ops.moving.copies import clone, diagonal_copy, narrow_copy, split_copy, view_copy
from tensorlab.ops.moving.joining import cat, column_stack, dstack, hstack, stack, vstack
from tensorlab.ops.moving.rearranging import (
    diag, diag_embed, flip, fliplr, flipud, repeat_interleave, roll, rot90, tile, tril, triu,
)
from tensorlab.ops.moving.scattering import (
    index_add, index_copy, index_fill, masked_scatter, scatter, scatter_add,
)
from tensorlab.ops.moving.selecting import (
    gather, index_select, isin, masked_select, nonzero, take, take_along_dim, unravel_index, where,
)
from tensorlab.ops.moving.subscripts import index_put, index_put_
from tensorlab.ops.moving.writing import fill, fill_, masked_fill, zero_

# Element by element
from tensorlab.ops.elementwise.arithmetic import (
    abs, add, addcdiv, addcmul, div, floor_divide, fmod, lerp, mul, neg, pow, reciprocal,
    remainder, rsub, square, sub,
)
from tensorlab.ops.elementwise.comparisons import (
    allclose, eq, equal, ge, gt, isclose, isfinite, isinf, isnan, le, lt, maximum, minimum, ne,
)
from tensorlab.ops.elementwise.exponentials import (
    exp, exp2, expm1, log, log10, log1p, log2, logaddexp, rsqrt, sigmoid, sqrt,
)
from tensorlab.ops.elementwise.logic import (
    bitwise_and, bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift, bitwise_xor,
    logical_and, logical_not, logical_or, logical_xor,
)
from tensorlab.ops.elementwise.rounding import (
    ceil, clamp, floor, frac, nan_to_num, relu, round, sign, trunc,
)
from tensorlab.ops.elementwise.special import digamma, erf, erfc, erfinv, lgamma, mvlgamma
from tensorlab.ops.elementwise.trigonometry import (
    acos, asin, atan, atan2, cos, cosh, deg2rad, rad2deg, sin, sinh, tan, tanh,
)

# Along dimensions
from tensorlab.ops.reducing.extremes import amax, amin, argmax, argmin, max, min
from tensorlab.ops.linalg.matrices import cross, det, inverse, svd
from tensorlab.ops.reducing.norms import dist, norm
from tensorlab.ops.reducing.ordering import argsort, kthvalue, median, mode, sort, topk, unique
from tensorlab.ops.linalg.products import addmm, bmm, dot, matmul, mm, mv, outer, tensordot, trace
from tensorlab.ops.reducing.reductions import (
    all, any, count_nonzero, logsumexp, mean, nanmean, nansum, prod, sum,
)
from tensorlab.ops.reducing.scans import cumprod, cumsum, diff, log_softmax, softmax
from tensorlab.ops.reducing.statistics import bincount, quantile, std, std_mean, var, var_mean

# These load on first use, so that `import tensorlab` stays quick. A value is the name's module.
_LAZY = {
    "nn": "nn", "optim": "optim", "utils": "utils", "linalg": "linalg", "cuda": "cuda",
    "serialization": "serialization", "save": "serialization", "load": "serialization",
    "einsum": "ops.linalg.einsum", "set_printoptions": "core.rules.printing",
    "accelerator": "namespaces", "backends": "backends", "mps": "namespaces",
    "random": "namespaces", "get_num_threads": "namespaces", "set_num_threads": "namespaces",
    "use_deterministic_algorithms": "namespaces",
}


if _typing.TYPE_CHECKING:
    from tensorlab import backends, cuda, linalg, nn, optim, utils
    from tensorlab.core.rules.printing import set_printoptions
    from tensorlab.namespaces import (
        accelerator, get_num_threads, mps, random, set_num_threads, use_deterministic_algorithms,
    )
    from tensorlab.ops.linalg.einsum import einsum
    from tensorlab.serialization import load, save


def __getattr__(name: str) -> _typing.Any:
    if name not in _LAZY:
        why = _why_missing(name, "torch")
        raise AttributeError(f"module 'tensorlab' has no attribute {name!r}. {why}")
    module = _importlib.import_module(f"tensorlab.{_LAZY[name]}")
    return module if _LAZY[name] == name else getattr(module, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})


__version__ = "0.2.0"
newaxis = None

# Other spellings that PyTorch has
short, int, long, half, float, double = int16, int32, int64, float16, float32, float64
concat = concatenate = cat
swapdims, real = transpose, conj
moveaxis, argwhere, row_stack, clip, inference_mode = movedim, nonzero, vstack, clamp, no_grad
subtract, multiply, divide, true_divide, negative, absolute = sub, mul, div, div, neg, abs
arcsin, arccos, arctan, arctan2 = asin, acos, atan, atan2
not_equal, less, less_equal, greater, greater_equal = ne, lt, le, gt, ge

# The methods with an underscore that PyTorch offers as functions too
abs_, acos_, as_strided_, asin_ = Tensor.abs_, Tensor.acos_, Tensor.as_strided_, Tensor.asin_
atan_, ceil_, clamp_, cos_ = Tensor.atan_, Tensor.ceil_, Tensor.clamp_, Tensor.cos_
cosh_, deg2rad_, erf_, erfc_ = Tensor.cosh_, Tensor.deg2rad_, Tensor.erf_, Tensor.erfc_
exp2_, exp_, expm1_, floor_ = Tensor.exp2_, Tensor.exp_, Tensor.expm1_, Tensor.floor_
frac_, log10_, log1p_, log2_ = Tensor.frac_, Tensor.log10_, Tensor.log1p_, Tensor.log2_
log_, nan_to_num_, neg_, rad2deg_ = Tensor.log_, Tensor.nan_to_num_, Tensor.neg_, Tensor.rad2deg_
reciprocal_, relu_, round_, rsqrt_ = Tensor.reciprocal_, Tensor.relu_, Tensor.round_, Tensor.rsqrt_
sigmoid_, sin_, sinh_, sqrt_ = Tensor.sigmoid_, Tensor.sin_, Tensor.sinh_, Tensor.sqrt_
square_, tan_, tanh_, trunc_ = Tensor.square_, Tensor.tan_, Tensor.tanh_, Tensor.trunc_

__all__ = [  # noqa: RUF022 - in plain alphabetical order
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "Generator", "HalfTensor", "IntTensor", "LongTensor", "ShortTensor", "Size", "Storage",
    "Tensor", "abs", "abs_", "absolute", "accelerator", "acos", "acos_", "add", "addcdiv",
    "addcmul", "addmm", "adjoint", "all", "allclose", "amax", "amin", "any", "arange", "arccos",
    "arcsin", "arctan", "arctan2", "argmax", "argmin", "argsort", "argwhere", "as_strided",
    "as_strided_", "as_tensor", "asarray", "asin", "asin_", "atan", "atan2", "atan_", "atleast_1d",
    "atleast_2d", "atleast_3d", "autograd", "backends", "bernoulli", "bfloat16", "bincount",
    "bitwise_and", "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift",
    "bitwise_xor", "bmm", "bool", "broadcast_shapes", "broadcast_tensors", "broadcast_to",
    "can_cast", "cat", "ceil", "ceil_", "channels_last", "channels_last_3d", "chunk", "clamp",
    "clamp_", "clip", "clone", "column_stack", "concat", "concatenate", "conj", "contiguous_format",
    "cos", "cos_", "cosh", "cosh_", "count_nonzero", "cross", "cuda", "cumprod", "cumsum",
    "default_generator", "deg2rad", "deg2rad_", "det", "detach", "detach_", "device", "diag",
    "diag_embed", "diagonal", "diagonal_copy", "diff", "digamma", "dist", "div", "divide", "dot",
    "double", "dsplit", "dstack", "dtype", "e", "einsum", "empty", "empty_like", "empty_strided",
    "enable_grad", "eq", "equal", "erf", "erf_", "erfc", "erfc_", "erfinv", "exp", "exp2", "exp2_",
    "exp_", "expm1", "expm1_", "eye", "fill", "fill_", "finfo", "flatten", "flip", "fliplr",
    "flipud", "float", "float16", "float32", "float64", "floor", "floor_", "floor_divide", "fmod",
    "frac", "frac_", "from_dlpack", "from_numpy", "frombuffer", "full", "full_like", "gather", "ge",
    "get_default_device", "get_default_dtype", "get_num_threads", "get_rng_state", "greater",
    "greater_equal", "gt", "half", "hsplit", "hstack", "iinfo", "index_add", "index_copy",
    "index_fill", "index_put", "index_put_", "index_select", "inf", "inference_mode",
    "initial_seed", "int", "int16", "int32", "int64", "int8", "inverse", "is_complex",
    "is_floating_point", "is_grad_enabled", "is_storage", "is_tensor", "isclose", "isfinite",
    "isin", "isinf", "isnan", "kthvalue", "layout", "le", "lerp", "less", "less_equal", "lgamma",
    "linalg", "linspace", "load", "log", "log10", "log10_", "log1p", "log1p_", "log2", "log2_",
    "log_", "log_softmax", "logaddexp", "logical_and", "logical_not", "logical_or", "logical_xor",
    "logspace", "logsumexp", "long", "lt", "manual_seed", "masked_fill", "masked_scatter",
    "masked_select", "matmul", "max", "maximum", "mean", "median", "memory_format", "meshgrid",
    "min", "minimum", "mm", "mode", "moveaxis", "movedim", "mps", "mul", "multinomial", "multiply",
    "mv", "mvlgamma", "nan", "nan_to_num", "nan_to_num_", "nanmean", "nansum", "narrow",
    "narrow_copy", "ne", "neg", "neg_", "negative", "newaxis", "nn", "no_grad", "nonzero", "norm",
    "normal", "not_equal", "numel", "ones", "ones_like", "optim", "outer", "permute", "pi", "pow",
    "preserve_format", "prod", "promote_types", "quantile", "rad2deg", "rad2deg_", "rand",
    "rand_like", "randint", "randint_like", "randn", "randn_like", "random", "randperm", "range",
    "ravel", "real", "reciprocal", "reciprocal_", "relu", "relu_", "remainder", "repeat_interleave",
    "reshape", "resize_as_", "result_type", "roll", "rot90", "round", "round_", "row_stack",
    "rsqrt", "rsqrt_", "rsub", "save", "scatter", "scatter_add", "seed", "select",
    "set_default_device", "set_default_dtype", "set_grad_enabled", "set_num_threads",
    "set_printoptions", "set_rng_state", "short", "sigmoid", "sigmoid_", "sign", "sin", "sin_",
    "sinh", "sinh_", "softmax", "sort", "split", "split_copy", "split_with_sizes", "sqrt", "sqrt_",
    "square", "square_", "squeeze", "stack", "std", "std_mean", "strided", "sub", "subtract", "sum",
    "svd", "swapaxes", "swapdims", "t", "take", "take_along_dim", "tan", "tan_", "tanh", "tanh_",
    "tensor", "tensor_split", "tensordot", "tile", "topk", "trace", "transpose", "tril", "triu",
    "true_divide", "trunc", "trunc_", "uint8", "unbind", "unflatten", "unique", "unravel_index",
    "unsqueeze", "use_deterministic_algorithms", "utils", "var", "var_mean", "view_copy", "vsplit",
    "vstack", "where", "zero_", "zeros", "zeros_like",
]
