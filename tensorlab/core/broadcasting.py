"""Broadcasting: line shapes up from the right, and stretch every size of 1 to match."""

from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Shape


def broadcast(*shapes: Shape) -> Shape:
    """The shape that all of these stretch to.

    >>> broadcast((3, 1), (4,))
    (3, 4)
    """
    result: Shape = ()
    for shape in shapes:
        result = _broadcast_pair(result, shape)
    return result


def _broadcast_pair(a: Shape, b: Shape) -> Shape:
    ndim = max(len(a), len(b))
    pairs = list(zip(_padded(a, ndim), _padded(b, ndim), strict=True))
    for dim, (size_a, size_b) in reversed(list(enumerate(pairs))):
        if size_a != size_b and 1 not in (size_a, size_b):
            raise RuntimeError(
                f"The size of tensor a ({size_a}) must match the size of tensor b ({size_b}) at "
                f"non-singleton dimension {dim}.\nShapes {tuple(a)} and {tuple(b)} are lined up "
                f"from the right, and there {size_a} meets {size_b}: sizes must be equal, or one "
                "of them 1. To line them up differently, add a size of 1 with unsqueeze or keepdim."
            )
    return tuple(size_b if size_a == 1 else size_a for size_a, size_b in pairs)


def _padded(shape: Shape, ndim: int) -> Shape:
    return (1,) * (ndim - len(shape)) + tuple(shape)


def undo_broadcast(values: Array, shape: Shape) -> Array:
    """Shrink `values` back to `shape`, adding up along every dimension that was stretched.

    >>> undo_broadcast(np.ones((3, 4)), (4,))
    array([3., 3., 3., 3.])
    """
    if values.shape == shape:
        return values
    stretched = tuple(dim for dim, size in enumerate(_padded(shape, values.ndim)) if size == 1)
    total: Array = values.sum(axis=stretched, keepdims=True)
    return total.reshape(shape)
