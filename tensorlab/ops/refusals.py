"""Dtypes that PyTorch refuses for an operation, with the class of error that it uses for each."""

from tensorlab.core import dtypes
from tensorlab.core.dtypes import Category, DType
from tensorlab.core.promotion import common_dtype, number_dtype
from tensorlab.core.tensor import Tensor
from tensorlab.ops.signatures import Operand


def refuse_bool(operation: str, *operands: Operand) -> None:
    if common_dtype(operands) is dtypes.bool_:
        raise NotImplementedError(
            f"\"{operation}\" not implemented for 'Bool'. Turn True and False into 1 and 0 with "
            ".long() or .float() first."
        )


def refuse_floating(operation: str, *operands: Operand) -> None:
    dtype = common_dtype(operands)
    if dtype.is_floating_point:
        raise NotImplementedError(
            f"\"{operation}\" not implemented for '{dtype.c_name}'. It needs masks or integers. "
            "Note that & and | bind tighter than < and >, so write (x > 0) & (x < 1)."
        )


def require_floating(operation: str, dtype: DType, error: type[Exception] = RuntimeError) -> None:
    if not dtype.is_floating_point:
        raise error(
            f"\"{operation}\" not implemented for '{dtype.c_name}'. Its result is seldom whole, so "
            f"it needs a floating dtype, not {dtype}. Convert with .float() first."
        )


def require_same_dtype(operation: str, first: Tensor, second: Tensor) -> None:
    if first.dtype is not second.dtype:
        raise RuntimeError(
            f"{operation}(): expected both tensors to have the same dtype, but got {first.dtype} "
            f"and {second.dtype}. Unlike + and *, it does not convert. Use b.to(a.dtype), or "
            ".float() on both."
        )


def require_a_tensor(operation: str, *operands: Operand) -> None:
    if not any(isinstance(operand, Tensor) for operand in operands):
        raise TypeError(
            f"{operation}() needs at least one Tensor. Python can do it for two numbers."
        )


def refuse_bool_subtraction(*operands: Operand) -> None:
    if any(common_dtype([operand]) is dtypes.bool_ for operand in operands):
        raise RuntimeError(
            "Subtraction, the `-` operator, with a bool tensor is not supported. To invert a mask, "
            "use ~mask; to count with it, convert it with .long()."
        )


def check_alpha(alpha: float, *operands: Operand) -> None:
    dtype, category = common_dtype(operands), number_dtype(alpha).category
    if category is Category.BOOL and dtype is not dtypes.bool_:
        raise RuntimeError("Boolean alpha only supported for Boolean results.")
    if category is Category.FLOATING and not dtype.is_floating_point:
        raise RuntimeError(
            "For integral input tensors, argument alpha must not be a floating point number. "
            f"Write x + {alpha} * y, which gives floats."
        )


def require_index(operation: str, index: Tensor) -> None:
    if index.numel() and index.dtype not in (dtypes.int32, dtypes.int64):
        raise RuntimeError(
            f"{operation}(): Expected dtype int32/int64 for index, but got {index.dtype}. "
            "Convert it with .long()."
        )


def require_mask(operation: str, mask: Tensor) -> None:
    if mask.dtype is not dtypes.bool_:
        raise RuntimeError(
            f"{operation}: expected BoolTensor for mask, but got {mask.dtype}. "
            "Make one with a comparison, or with .bool()."
        )
