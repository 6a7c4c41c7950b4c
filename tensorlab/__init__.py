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
from tensorlab.omissions import explain_missing_name as __getattr__
from tensorlab.ops import methods as _methods  # importing it gives Tensor its methods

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
from tensorlab.ops.facts import is_floating_point, is_tensor, numel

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
from tensorlab.ops.scattering import index_add, scatter, scatter_add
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
from tensorlab.ops.statistics import bincount, quantile, std, std_mean, var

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
