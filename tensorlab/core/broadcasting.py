"""Broadcasting: line shapes up from the right, and stretch every size of 1 to match."""

from tensorlab.core import reasons
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Shape


def broadcast(*shapes: Shape, matrix_dims: int = 0) -> Shape:
    """The shape that all of these stretch to. A product sets its last `matrix_dims` aside.

    >>> broadcast((3, 1), (4,))
    (3, 4)
    """
    sizes: list[int] = []  # from the right
    for shape in shapes:
        for place, size in enumerate(shape[::-1][matrix_dims:]):
            if place == len(sizes):
                sizes.append(size)
            elif sizes[place] == 1:
                sizes[place] = size
            elif size not in (1, sizes[place]):
                raise _clash(shapes, shape, -1 - place - matrix_dims, matrix_dims)
    return tuple(sizes[::-1])


def _clash(shapes: tuple[Shape, ...], second: Shape, dim: int, matrix_dims: int) -> Exception:
    first = next(shape for shape in shapes if len(shape) >= -dim and shape[dim] != 1)
    dims = len(first) + dim, len(second) + dim
    return reasons.BroadcastClash((tuple(first), tuple(second)), dims, matrix_dims).error(
        RuntimeError,
        f"The size of tensor a ({first[dim]}) must match the size of tensor b ({second[dim]}) at "
        f"non-singleton dimension {max(dims)}.",
    )


def undo_broadcast(values: Array, shape: Shape) -> Array:
    """Shrink `values` back to `shape`, adding up along every dimension that was stretched.

    >>> undo_broadcast(np.ones((3, 4)), (4,))
    array([3., 3., 3., 3.])
    """
    if values.shape == shape:
        return values
    padded = (1,) * (values.ndim - len(shape)) + tuple(shape)
    stretched = tuple(dim for dim, size in enumerate(padded) if size == 1)
    total: Array = values.sum(axis=stretched, keepdims=True)
    return total.reshape(shape)
