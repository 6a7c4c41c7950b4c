"""Exercises of lesson 20. `Mini`, `indices` and `reading_strides` are in its notebook too."""

# The mistakes call the very solution that they decorate, whose type mypy cannot know yet.
# mypy: disable-error-code="has-type"

from itertools import product
from typing import NamedTuple

import tensorlab as torch
from tensorlab.core.geometry import Geometry
from tensorlab.course.authoring import Lesson, Mistake, Rule, cases

lesson = Lesson(20, "Build your own tensor")


class Mini(NamedTuple):
    storage: list[int]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int


def indices(shape):
    return list(product(*map(range, shape)))


def reading_strides(shape):
    return Geometry.contiguous(tuple(shape)).strides


def _mini(shape, strides, offset=0):
    """A Mini as a line to paste, on a storage that is just long enough."""
    slots = Geometry(shape, strides, offset).extent
    return f"Mini(list(range(10, {10 + slots})), {shape}, {strides}, {offset})"


MATRIX = _mini((2, 3), (3, 1))
TRANSPOSED = _mini((3, 2), (1, 3))
STEPPED = _mini((5,), (2,), 1)
CORNER = _mini((2, 3), (4, 1), 5)
BLOCK = _mini((2, 3, 4), (12, 4, 1))
COLUMN = _mini((3, 1), (2, 1), 1)
ROW = _mini((1, 2), (2, 1))

SAME_LIST = Rule(
    lambda result, t, *_: result[0] is t.storage,
    "copy-not-view",
    "The geometry is right, but the storage is a new list. A view has `t.storage` itself.",
)
NEW_LIST = Rule(
    lambda result, *inputs: all(result[0] is not t.storage for t in inputs),
    "view-not-copy",
    "The values are right, but the storage is still the old list. Always make a new one.",
)
OFFSET_LOST = "The offset of `t` has been lost. `t` may itself be a view that starts further along."


@lesson.exercise(
    inputs=cases(
        t=[MATRIX, TRANSPOSED, CORNER, STEPPED, BLOCK],
        index=[(1, 2), (1, 0), (1, 1), (3,), (1, 2, 1)],
    ),
    hints=[
        "First find the slot. Then look in it.",
        "Start from `t.offset`, and add each number in `index` times its stride. `zip` pairs them.",
        "In `for i, stride in zip(index, t.strides):`, add `i * stride`. Then read `t.storage`.",
    ],
    why="This is the only function that needs to know where an element is. The others ask it.",
    mistakes=[
        Mistake(
            lambda t, index: Geometry(*t[1:]).slot(index),
            "slots-for-values",
            "That is the right slot. Return what the storage holds there.",
        ),
        Mistake(
            lambda t, index: mini_get(t._replace(offset=0), index), "offset-ignored", OFFSET_LOST
        ),
        Mistake(
            lambda t, index: mini_get(t._replace(strides=reading_strides(t.shape)), index),
            "contiguous-only",
            "That works the strides out from the shape. Use the strides that `t` has.",
        ),
    ],
)
def mini_get(t, index):
    """Return the element of the Mini t at index."""
    slot = t.offset
    for i, stride in zip(index, t.strides, strict=True):
        slot += i * stride
    return t.storage[slot]


def _slice_but(change):
    """A slice that is right, apart from the fields that `change` gives."""

    def answer(t, dim, start, stop, step):
        return mini_slice(t, dim, start, stop, step)._replace(**change(t, dim, start))

    return answer


@lesson.exercise(
    inputs=[
        f"t = {MATRIX}; dim = 1; start = 1; stop = 3; step = 1",
        f"t = {MATRIX}; dim = 1; start = 0; stop = 3; step = 2",
        f"t = {_mini((3, 2), (2, 1))}; dim = 0; start = 1; stop = 3; step = 1",
        f"t = {STEPPED}; dim = 0; start = 1; stop = 5; step = 2",
        f"t = {CORNER}; dim = 1; start = 1; stop = 3; step = 1",
        f"t = {BLOCK}; dim = 2; start = 0; stop = 4; step = 3",
    ],
    rules=[SAME_LIST],
    hints=[
        "Three numbers change: one size, one stride and the offset. Which argument changes which?",
        "The start moves the offset on by whole strides, and the step multiplies the stride.",
        "The new size is `len(range(start, stop, step))`. Move the offset before you change the "
        "stride.",
    ],
    why="The start moves the offset, the step multiplies the stride, and `range` counts the rest.",
    mistakes=[
        Mistake(
            _slice_but(lambda t, dim, start: {"offset": start * t.strides[dim]}),
            "offset-ignored",
            OFFSET_LOST,
        ),
        Mistake(
            _slice_but(lambda t, dim, start: {"offset": t.offset + start}),
            "elements-for-slots",
            "The offset counts slots. Each element that you skip is a whole stride.",
        ),
        Mistake(
            _slice_but(lambda t, dim, start: {"strides": t.strides}),
            "step-ignored",
            "The size is right, but the stride must change too, to hop over what is left out.",
        ),
        Mistake(
            lambda t, dim, start, stop, step: mini_slice(
                t, dim, start, stop - (stop - start) % step, step
            ),
            "off-by-one",
            "The size is one too small when the step does not divide evenly: 0:3:2 keeps 0 and 2.",
        ),
        Mistake(
            lambda t, dim, start, stop, step: mini_slice(t, dim, start, stop, step)._replace(
                offset=t.offset + start * step * t.strides[dim]
            ),
            "steps-out-of-order",
            "The offset moved by the new stride. `start` counts elements of `t`, so use the old.",
        ),
        Mistake(_slice_but(lambda t, dim, start: {"storage": list(t.storage)}), "copy-not-view"),
    ],
)
def mini_slice(t, dim, start, stop, step):
    """Return a Mini on the same storage that keeps start:stop:step along dim."""
    shape, strides = list(t.shape), list(t.strides)
    offset = t.offset + start * strides[dim]
    shape[dim] = len(range(start, stop, step))
    strides[dim] *= step
    return Mini(t.storage, tuple(shape), tuple(strides), offset)


@lesson.prediction(
    hints=[
        "Work out the stride and the offset after the first slice. The second starts from those.",
        "After the first, the stride is 3 and the offset is 2. A start of 1 skips one stride.",
    ],
    why="The steps multiply, 3 × 2. The offset is 2, and then one stride of 3 more.",
    mistakes=[
        Mistake((6, 3), "elements-for-slots", "The second start skips an element, not a slot."),
        Mistake((5, 5), "added-not-multiplied", "A step multiplies the stride."),
        Mistake((2, 1), "offset-ignored", "The second slice starts from what the first left."),
    ],
)
def mini_sliced_twice():
    twice = torch.arange(20)[2:20:3][1:6:2]
    return twice.stride(0), twice.storage_offset()


@lesson.exercise(
    inputs=cases(t=[MATRIX, CORNER, BLOCK, BLOCK], dims=[(1, 0), (1, 0), (2, 0, 1), (0, 2, 1)]),
    rules=[SAME_LIST],
    hints=[
        "A dimension is a size and a stride. What happens to the first element?",
        "The new shape is `t.shape[dim]` for each `dim` in `dims`. Treat the strides alike.",
    ],
    why="Each size takes its stride along. The first element is the same, so the offset stays.",
    mistakes=[
        Mistake(
            lambda t, dims: mini_permute(t, dims)._replace(strides=t.strides),
            "strides-unchanged",
            "The sizes have moved, but their strides have stayed behind.",
        ),
        Mistake(
            lambda t, dims: mini_permute(t, [dims.index(dim) for dim in range(len(dims))]),
            "dimensions-out-of-order",
            "`dims` says where each new dimension comes from, not where each old one goes.",
        ),
        Mistake(
            lambda t, dims: mini_permute(t, dims)._replace(offset=0), "offset-ignored", OFFSET_LOST
        ),
    ],
)
def mini_permute(t, dims):
    """Return a Mini on the same storage, whose dimension i is dimension dims[i] of t."""
    shape = tuple(t.shape[dim] for dim in dims)
    strides = tuple(t.strides[dim] for dim in dims)
    return Mini(t.storage, shape, strides, t.offset)


@lesson.exercise(
    inputs=cases(
        t=[ROW, COLUMN, MATRIX, _mini((1, 3, 1), (3, 1, 1))],
        shape=[(3, 2), (3, 4), (2, 3), (2, 3, 4)],
    ),
    rules=[SAME_LIST],
    hints=[
        "A step along a stretched dimension must stay in the same slot.",
        "Go through the old sizes, the new sizes and the strides together. Where a size changes, "
        "the stride is 0.",
    ],
    why="With a stride of 0, that index drops out of the formula, so any size will do.",
    mistakes=[
        Mistake(
            lambda t, shape: t._replace(shape=shape),
            "strides-unchanged",
            "With its old stride, a stretched dimension walks on into other slots.",
        ),
        Mistake(
            lambda t, shape: t._replace(shape=shape, strides=reading_strides(shape)),
            "assumed-copy",
            "Those strides need a slot for every element, and the storage has not grown.",
        ),
        Mistake(
            lambda t, shape: mini_expand(t, shape)._replace(offset=0), "offset-ignored", OFFSET_LOST
        ),
    ],
)
def mini_expand(t, shape):
    """Return a Mini on the same storage, with dimensions of size 1 stretched to fit shape."""
    strides = list(t.strides)
    for dim, size in enumerate(shape):
        if size != t.shape[dim]:
            strides[dim] = 0
    return Mini(t.storage, shape, tuple(strides), t.offset)


@lesson.exercise(
    inputs=cases(t=[TRANSPOSED, MATRIX, STEPPED, CORNER, _mini((2, 3), (0, 1)), BLOCK]),
    rules=[NEW_LIST],
    hints=[
        "The old list may be in another order, or have gaps. Ask `t` for its elements one by one.",
        "Call `mini_get` for each of `indices(t.shape)`. What geometry reads the new list?",
        "`Mini(new_list, t.shape, ?, 0)`, with the strides that the second helper gives.",
    ],
    why="`mini_get` follows the old geometry, so the new list is always in reading order.",
    mistakes=[
        Mistake(
            lambda t: t._replace(storage=list(t.storage)),
            "not-contiguous",
            "That copies the storage as it lies. The new list should be in reading order, with "
            "no gaps.",
        ),
        Mistake(
            lambda t: mini_copy(t)._replace(strides=t.strides),
            "strides-unchanged",
            "The list is right, but the old strides belong to the old list.",
        ),
        Mistake(
            lambda t: mini_copy(t)._replace(offset=t.offset),
            "offset-kept",
            "The list is right, and its first element is in slot 0. What should the offset be?",
        ),
        Mistake(lambda t: t if mini_copy(t) == t else mini_copy(t), "view-not-copy"),
    ],
)
def mini_copy(t):
    """Return a contiguous Mini with the elements of t, in a new list."""
    storage = [mini_get(t, index) for index in indices(t.shape)]
    return Mini(storage, t.shape, reading_strides(t.shape), 0)


def _adds_in_shape(shape, a, b):
    storage = [mini_get(a, index) + mini_get(b, index) for index in indices(shape)]
    return Mini(storage, shape, reading_strides(shape), 0)


@lesson.exercise(
    inputs=cases(
        a=[MATRIX, TRANSPOSED, COLUMN, ROW, BLOCK],
        b=[CORNER, ROW, ROW, TRANSPOSED, _mini((1, 3, 1), (3, 1, 1))],
    ),
    rules=[NEW_LIST],
    hints=[
        "What shape has the result? Once both sides have that shape, this is very like step 5.",
        "Each size is the larger of the two. `mini_expand` both `a` and `b` to that shape.",
        "The new list holds `mini_get(a, index) + mini_get(b, index)`, for each index.",
    ],
    why="After `mini_expand` the shapes are equal, so the loop need know nothing of broadcasting.",
    mistakes=[
        Mistake(
            lambda a, b: _adds_in_shape(a.shape, a, b),
            "not-broadcast",
            "It works for equal shapes. A dimension of size 1 must be stretched first.",
        ),
        Mistake(
            lambda a, b: _adds_in_shape(a.shape, a, mini_expand(b, a.shape)),
            "one-side-stretched",
            "It stretches `b` to fit `a`. But `a` may need stretching too.",
        ),
        Mistake(
            lambda a, b: a._replace(
                storage=list(map(sum, zip(a.storage, b.storage, strict=False)))
            ),
            "storage-for-elements",
            "That adds the lists slot by slot. The same index may be in a different slot of each.",
        ),
    ],
)
def mini_add(a, b):
    """Return a + b as a contiguous Mini, stretching any dimension of size 1 that needs it."""
    shape = tuple(max(sizes) for sizes in zip(a.shape, b.shape, strict=True))
    a, b = mini_expand(a, shape), mini_expand(b, shape)
    storage = [mini_get(a, index) + mini_get(b, index) for index in indices(shape)]
    return Mini(storage, shape, reading_strides(shape), 0)


@lesson.prediction(
    hints=[
        "The loop takes the new sizes from the right: 3, then 2, then 2.",
        "The 3 uses up the first run, whose stride is 4. The next 2 starts on the second run.",
    ],
    why="The 3 is the first run, with stride 4. The second run, of stride 1, is cut into 2 × 2, "
    "with strides 2 and 1.",
    mistakes=[
        Mistake(
            (6, 3, 1),
            "assumed-copy",
            "Those would belong to a new (2, 2, 3) tensor. A view must use the hops of `x.T`.",
        ),
        Mistake((4, 1, 2), "reversed", "That is the order of the loop. Read the last line."),
        Mistake(
            (24, 12, 4),
            "run-not-ended",
            "The 3 uses up the first run. Then `left` is 1, and the loop takes the next run.",
        ),
    ],
)
def strides_cut_from_runs():
    return torch.arange(12).view(3, 4).T.view(2, 2, 3).stride()
