"""A readable tensor library that behaves as PyTorch does: `import tensorlab as torch`.

This file only gathers the public names. Start reading at `tensorlab.core`.
"""

# isort: skip_file
# fmt: off
from math import e, inf, nan, pi

from tensorlab import autograd
from tensorlab.autograd.attributes import detach, detach_
from tensorlab.autograd.mode import enable_grad, is_grad_enabled, no_grad, set_grad_enabled
from tensorlab.core.devices import Device as device
from tensorlab.core.dtypes import (
    DType as dtype, bool_ as bool, uint8, int8, int16, int32, int64, float16, float32, float64,
    get_default_dtype, set_default_dtype,
)
from tensorlab.core.generator import Generator
from tensorlab.core.layouts import (
    Layout as layout, MemoryFormat as memory_format, channels_last, channels_last_3d,
    contiguous_format, preserve_format, strided,
)
from tensorlab.core.limits import finfo, iinfo
from tensorlab.core.printing import set_printoptions
from tensorlab.core.promotion import can_cast, promote_types, result_type
from tensorlab.core.size import Size
from tensorlab.core.tensor import Tensor
from tensorlab.namespaces import (
    accelerator, backends, cuda, get_default_device, linalg, mps, random, set_default_device,
)
from tensorlab.omissions import explain_missing_name as __getattr__  # noqa: F401
from tensorlab.ops import methods as _methods  # noqa: F401 - importing it gives Tensor its methods

# Making tensors
from tensorlab.ops.creation import (
    arange, empty, empty_like, empty_strided, eye, full, full_like, linspace, logspace, ones,
    ones_like, zeros, zeros_like,
)
from tensorlab.ops.from_data import as_tensor, asarray, from_dlpack, from_numpy, frombuffer, tensor
from tensorlab.ops.sampling import (
    bernoulli, default_generator, get_rng_state, initial_seed, manual_seed, multinomial, normal,
    rand, rand_like, randint, randint_like, randn, randn_like, randperm, seed, set_rng_state,
)
from tensorlab.ops.typed_tensors import (
    BoolTensor, ByteTensor, CharTensor, DoubleTensor, FloatTensor, HalfTensor, IntTensor,
    LongTensor, ShortTensor,
)
from tensorlab.ops.facts import is_complex, is_floating_point, is_storage, is_tensor, numel

# Views
from tensorlab.ops.reshaping import flatten, ravel, reshape, unflatten
from tensorlab.ops.splitting import chunk, split, tensor_split, unbind
from tensorlab.ops.views import (
    as_strided, broadcast_shapes, broadcast_tensors, broadcast_to, diagonal, meshgrid, movedim,
    narrow, permute, select, squeeze, t, transpose, unsqueeze,
)

# Moving elements
from tensorlab.ops.copies import clone
from tensorlab.ops.joining import cat, column_stack, hstack, stack, vstack
from tensorlab.ops.rearranging import (
    diag, diag_embed, flip, fliplr, flipud, repeat_interleave, roll, rot90, tile, tril, triu,
)
from tensorlab.ops.scattering import index_add, index_fill, scatter, scatter_add
from tensorlab.ops.selecting import gather, index_select, isin, masked_select, nonzero, take, where
from tensorlab.ops.subscripts import index_put, index_put_
from tensorlab.ops.writing import fill, fill_, masked_fill, zero_

# Element by element
from tensorlab.ops.arithmetic import (
    abs, add, addcdiv, addcmul, div, floor_divide, fmod, lerp, mul, neg, pow, reciprocal,
    remainder, rsub, square, sub,
)
from tensorlab.ops.comparisons import (
    allclose, eq, equal, ge, gt, isclose, isfinite, isinf, isnan, le, lt, maximum, minimum, ne,
)
from tensorlab.ops.exponentials import (
    exp, exp2, expm1, log, log10, log1p, log2, logaddexp, rsqrt, sigmoid, sqrt,
)
from tensorlab.ops.logic import (
    bitwise_and, bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift, bitwise_xor,
    logical_and, logical_not, logical_or, logical_xor,
)
from tensorlab.ops.rounding import ceil, clamp, floor, frac, nan_to_num, relu, round, sign, trunc
from tensorlab.ops.special import digamma, erf, erfc, erfinv, lgamma, mvlgamma
from tensorlab.ops.trigonometry import (
    acos, asin, atan, atan2, cos, cosh, deg2rad, rad2deg, sin, sinh, tan, tanh,
)

# Along dimensions
from tensorlab.ops.einsum import einsum
from tensorlab.ops.extremes import amax, amin, argmax, argmin, max, min
from tensorlab.ops.matrices import cross, det, inverse
from tensorlab.ops.norms import dist, norm
from tensorlab.ops.ordering import argsort, kthvalue, median, mode, sort, topk, unique
from tensorlab.ops.products import addmm, bmm, dot, matmul, mm, mv, outer, tensordot, trace
from tensorlab.ops.reductions import (
    all, any, count_nonzero, logsumexp, mean, nanmean, nansum, prod, sum,
)
from tensorlab.ops.scans import cumprod, cumsum, diff, log_softmax, softmax
from tensorlab.ops.statistics import bincount, quantile, std, std_mean, var, var_mean

__version__ = "0.1.0"
newaxis = None

# Other spellings that PyTorch has
short, int, long, half, float, double = int16, int32, int64, float16, float32, float64
concat = concatenate = cat
swapaxes = swapdims = transpose
moveaxis, argwhere, row_stack, clip, inference_mode = movedim, nonzero, vstack, clamp, no_grad
subtract, multiply, divide, true_divide, negative, absolute = sub, mul, div, div, neg, abs
arcsin, arccos, arctan = asin, acos, atan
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

__all__ = [
    "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor", "Generator",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor", "Size", "Tensor", "abs", "abs_",
    "absolute", "accelerator", "acos", "acos_", "add", "addcdiv", "addcmul", "addmm", "all",
    "allclose", "amax", "amin", "any", "arange", "arccos", "arcsin", "arctan", "argmax", "argmin",
    "argsort", "argwhere", "as_strided", "as_strided_", "as_tensor", "asarray", "asin", "asin_",
    "atan", "atan2", "atan_", "autograd", "backends", "bernoulli", "bincount", "bitwise_and",
    "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "bmm",
    "bool", "broadcast_shapes", "broadcast_tensors", "broadcast_to", "can_cast", "cat", "ceil",
    "ceil_", "channels_last", "channels_last_3d", "chunk", "clamp", "clamp_", "clip", "clone",
    "column_stack", "concat", "concatenate", "contiguous_format", "cos", "cos_", "cosh", "cosh_",
    "count_nonzero", "cross", "cuda", "cumprod", "cumsum", "default_generator", "deg2rad",
    "deg2rad_", "det", "detach", "detach_", "device", "diag", "diag_embed", "diagonal", "diff",
    "digamma", "dist", "div", "divide", "dot", "double", "dtype", "e", "einsum", "empty",
    "empty_like", "empty_strided", "enable_grad", "eq", "equal", "erf", "erf_", "erfc", "erfc_",
    "erfinv", "exp", "exp2", "exp2_", "exp_", "expm1", "expm1_", "eye", "fill", "fill_", "finfo",
    "flatten", "flip", "fliplr", "flipud", "float", "float16", "float32", "float64", "floor",
    "floor_", "floor_divide", "fmod", "frac", "frac_", "from_dlpack", "from_numpy", "frombuffer",
    "full", "full_like", "gather", "ge", "get_default_device", "get_default_dtype", "get_rng_state",
    "greater", "greater_equal", "gt", "half", "hstack", "iinfo", "index_add", "index_fill",
    "index_put", "index_put_", "index_select", "inf", "inference_mode", "initial_seed", "int",
    "int8", "int16", "int32", "int64", "inverse", "is_complex", "is_floating_point",
    "is_grad_enabled", "is_storage", "is_tensor", "isclose", "isfinite", "isin", "isinf", "isnan",
    "kthvalue", "layout", "le", "lerp", "less", "less_equal", "lgamma", "linalg", "linspace", "log",
    "log1p", "log1p_", "log2", "log2_", "log10", "log10_", "log_", "log_softmax", "logaddexp",
    "logical_and", "logical_not", "logical_or", "logical_xor", "logspace", "logsumexp", "long",
    "lt", "manual_seed", "masked_fill", "masked_select", "matmul", "max", "maximum", "mean",
    "median", "memory_format", "meshgrid", "min", "minimum", "mm", "mode", "moveaxis", "movedim",
    "mps", "mul", "multinomial", "multiply", "mv", "mvlgamma", "nan", "nan_to_num", "nan_to_num_",
    "nanmean", "nansum", "narrow", "ne", "neg", "neg_", "negative", "newaxis", "no_grad", "nonzero",
    "norm", "normal", "not_equal", "numel", "ones", "ones_like", "outer", "permute", "pi", "pow",
    "preserve_format", "prod", "promote_types", "quantile", "rad2deg", "rad2deg_", "rand",
    "rand_like", "randint", "randint_like", "randn", "randn_like", "random", "randperm", "ravel",
    "reciprocal", "reciprocal_", "relu", "relu_", "remainder", "repeat_interleave", "reshape",
    "result_type", "roll", "rot90", "round", "round_", "row_stack", "rsqrt", "rsqrt_", "rsub",
    "scatter", "scatter_add", "seed", "select", "set_default_device", "set_default_dtype",
    "set_grad_enabled", "set_printoptions", "set_rng_state", "short", "sigmoid", "sigmoid_", "sign",
    "sin", "sin_", "sinh", "sinh_", "softmax", "sort", "split", "sqrt", "sqrt_", "square",
    "square_", "squeeze", "stack", "std", "std_mean", "strided", "sub", "subtract", "sum",
    "swapaxes", "swapdims", "t", "take", "tan", "tan_", "tanh", "tanh_", "tensor", "tensor_split",
    "tensordot", "tile", "topk", "trace", "transpose", "tril", "triu", "true_divide", "trunc",
    "trunc_", "uint8", "unbind", "unflatten", "unique", "unsqueeze", "var", "var_mean", "vstack",
    "where", "zero_", "zeros", "zeros_like",
]
