"""Exercises of lesson 23."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases
from tensorlab.course.lessons.helpers import floats

lesson = Lesson(23, "Convolution is a view")


@lesson.exercise(
    inputs=cases(
        signal=[floats(4), floats(6), floats(7), floats(3), floats(9) + "[::2]"],
        kernel=[floats(2, seed=1), floats(3, seed=1), floats(2, seed=2), floats(3, seed=3)],
    ),
    hints=[
        "First make a matrix with one window in each row. How long is a window?",
        "`signal.unfold(0, size, 1)` has a row for every place. Then use `@`.",
    ],
    why="The view lays out every window as a row, and one product weighs them all.",
    mistakes=[
        Mistake(
            lambda signal, kernel: signal.unfold(0, len(kernel), len(kernel)) @ kernel,
            "windows-do-not-overlap",
            "Those windows lie side by side. The next one should start one element further on.",
        ),
        Mistake(
            lambda signal, kernel: signal.unfold(0, len(kernel), 1) * kernel,
            "sum-missing",
            "Each window is weighted, but not yet added up. `@` does both.",
        ),
        Mistake(
            lambda signal, kernel: signal.unfold(0, len(kernel), 1) @ kernel.flip(0),
            "kernel-flipped",
            "That reverses the kernel, as mathematicians do. Networks use it just as it lies.",
        ),
    ],
)
def slide_kernel(signal, kernel):
    """Return the weighted sum of the 1-d signal at every place where the kernel fits."""
    return signal.unfold(0, len(kernel), 1) @ kernel


@lesson.prediction(
    hints=[
        "The first two dimensions choose a window. In how many places does it fit, each way?",
        "Moving the window down is the same hop in storage as moving down inside the window.",
    ],
    why="It fits in 3 × 4 places. Both pairs of dimensions move as the image does, by 6 and by 1.",
    mistakes=[
        Mistake(
            ((3, 4, 3, 3), (36, 9, 3, 1)),
            "assumed-copy",
            "The shape is right, but those are the strides of a copy. `unfold` gives a view.",
        ),
        Mistake(
            ((3, 4, 3, 3), (6, 1, 3, 1)),
            "stride-from-window",
            "One row down inside a window is one row down in the image. How long is that row?",
        ),
        Mistake(
            ((2, 3, 3, 3), (6, 1, 6, 1)),
            "off-by-one",
            "The strides are right. Count the places again: the window fits once before it moves.",
        ),
    ],
)
def geometry_of_windows():
    windows = torch.zeros(5, 6).unfold(0, 3, 1).unfold(1, 3, 1)
    return windows.shape, windows.stride()


def _windows(image, kernel):
    return image.unfold(0, kernel.shape[0], 1).unfold(1, kernel.shape[1], 1)


@lesson.exercise(
    inputs=cases(
        image=[floats(3, 3), floats(3, 4), floats(4, 5), floats(4, 3) + ".T", floats(5, 3)],
        kernel=[floats(2, 2, seed=1), floats(2, 2, seed=2), floats(2, 3, seed=1)],
    ),
    hints=[
        "Two `unfold`s give (places down, places across, kernel height, kernel width).",
        "The kernel broadcasts over the first two dimensions. Which two must then be added up?",
        "`(windows * kernel).sum(dim=(2, 3))`, or `windows.flatten(2) @ kernel.flatten()`.",
    ],
    why="The first two dimensions say where a window is, and the last two are summed away.",
    mistakes=[
        Mistake(
            lambda image, kernel: (_windows(image, kernel) * kernel).sum(dim=(0, 1)),
            "wrong-dimension",
            "That adds up over the places. Add up inside each window: the last two dimensions.",
        ),
        Mistake(
            lambda image, kernel: _windows(image, kernel) * kernel,
            "sum-missing",
            "Each window is weighted, but not yet added up to one number.",
        ),
        Mistake(
            lambda image, kernel: _windows(image, kernel) @ kernel,
            "matrix-product-for-weighting",
            "`@` multiplies each window and the kernel as two matrices. Flatten both, or use `*`.",
        ),
        Mistake(
            lambda image, kernel: (_windows(image, kernel) * kernel).mean(dim=(2, 3)),
            "mean-for-sum",
        ),
    ],
)
def convolve(image, kernel):
    """Return the weighted sum of the 2-d image at every place where the 2-d kernel fits."""
    height, width = kernel.shape
    windows = image.unfold(0, height, 1).unfold(1, width, 1)
    return (windows * kernel).sum(dim=(2, 3))


@lesson.prediction(
    hints=[
        "A view has no slots of its own. But can `reshape` give a view here?",
        "There are 8 × 8 windows, and a copy writes out all 9 elements of each.",
    ],
    why="The view reads the image's 100 slots. A row hops unevenly, so `reshape` copies 64 × 9.",
    mistakes=[
        Mistake((576, 576), "assumed-copy", "`unfold` only changes the shape and the strides."),
        Mistake(
            (100, 100),
            "assumed-view",
            "A flattened window hops 1, 1, 8, 1, 1, 8. Can one stride do that?",
        ),
        Mistake((100, 900), "edges-counted", "A window does not fit at every one of the pixels."),
    ],
)
def slots_behind_the_windows():
    windows = torch.zeros(10, 10).unfold(0, 3, 1).unfold(1, 3, 1)
    rows = windows.reshape(-1, 9)
    return tuple(x.untyped_storage().nbytes() // x.element_size() for x in (windows, rows))


@lesson.exercise(
    inputs=cases(
        size=[5, 28, 7, 8, 32, 10, 3],
        kernel_size=[3, 3, 3, 3, 5, 4, 3],
        stride=[1, 1, 2, 2, 1, 3, 2],
        padding=[0, 1, 0, 1, 2, 2, 0],
    ),
    hints=[
        "Put the window at the start of the padded row. How many elements are left after it?",
        "Each whole `stride` in what is left gives one more place. The padding is on both sides.",
    ],
    why="One place to begin with, and one more for each whole stride that fits in what is left.",
    mistakes=[
        Mistake(
            lambda size, kernel_size, stride, padding: (size + padding - kernel_size) // stride + 1,
            "one-side-padded",
            "The padding is added at both ends.",
        ),
        Mistake(
            lambda size, kernel_size, stride, padding: (size + 2 * padding - kernel_size) // stride,
            "off-by-one",
            "That counts the moves. The window also has a place before its first move.",
        ),
        Mistake(
            lambda size, kernel_size, stride, padding: (
                (size + 2 * padding - kernel_size + 1) // stride
            ),
            "steps-out-of-order",
            "Divide what is left by the stride first, and add the first place afterwards.",
        ),
    ],
)
def output_size(size, kernel_size, stride, padding):
    """Return in how many places the window fits along one dimension, as a Python int."""
    return (size + 2 * padding - kernel_size) // stride + 1


@lesson.prediction(
    hints=[
        "Each of the 8 kernels covers all the channels of the input, and makes one new channel.",
        "The weight is (out, in, height, width). With no padding, the image shrinks.",
    ],
    why="8 kernels of 3 × 5 × 5, each giving one channel. A window of 5 fits in 32 at 28 places.",
    mistakes=[
        Mistake(
            ((8, 5, 5), (10, 8, 28, 28)),
            "channels-forgotten",
            "The result is right. But each kernel needs weights for every channel of the input.",
        ),
        Mistake(
            ((3, 8, 5, 5), (10, 8, 28, 28)),
            "transposed",
            "The result is right. As in a `Linear`, the outputs come first in the weight.",
        ),
        Mistake(
            ((8, 3, 5, 5), (10, 8, 32, 32)),
            "edges-counted",
            "The weight is right. But there is no padding, so the window stays inside.",
        ),
        Mistake(
            ((8, 3, 5, 5), (10, 24, 28, 28)),
            "channels-not-summed",
            "The weight is right. A kernel adds up over the input's channels too.",
        ),
    ],
)
def shapes_in_a_convolution():
    layer = torch.nn.Conv2d(3, 8, kernel_size=5)
    return layer.weight.shape, layer(torch.zeros(10, 3, 32, 32)).shape


def _tiles(images, size, step):
    return images.unfold(2, size, step).unfold(3, size, step)


@lesson.exercise(
    inputs=cases(
        images=[
            floats(1, 1, 2, 4),
            floats(1, 1, 4, 4),
            floats(1, 2, 3, 6),
            floats(2, 1, 5, 4),
            floats(1, 1, 4, 6) + ".transpose(2, 3)",
        ],
        size=[2, 2, 3, 2, 2],
    ),
    hints=[
        "The height and the width are now dimensions 2 and 3, and the windows must not overlap.",
        "Unfold both with a step of `size`. The new dimensions are the last two.",
        "`amax` takes several dimensions at once: `.amax(dim=(4, 5))`.",
    ],
    why="It is the convolution's view with a longer step, and `amax` in place of the product.",
    mistakes=[
        Mistake(
            lambda images, size: _tiles(images, size, 1).amax(dim=(4, 5)),
            "hop-ignored",
            "Those windows overlap. A pool moves on by a whole window.",
        ),
        Mistake(
            lambda images, size: _tiles(images, size, size).amax(dim=(2, 3)),
            "wrong-dimension",
            "Dimensions 2 and 3 choose a window. `unfold` puts its inside at the end.",
        ),
        Mistake(
            lambda images, size: images[:, :, ::size, ::size],
            "corner-for-largest",
            "That keeps the top left corner of each window, which need not be its largest.",
        ),
        Mistake(
            lambda images, size: _tiles(images, size, size).amin(dim=(4, 5)), "smallest-for-largest"
        ),
    ],
)
def max_pool(images, size):
    """Return the largest element of each whole size × size tile of images (N, C, H, W)."""
    tiles = images.unfold(2, size, size).unfold(3, size, size)
    return tiles.amax(dim=(4, 5))
