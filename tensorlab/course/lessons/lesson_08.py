"""Exercises of lesson 08."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, blocks, cases, literal

lesson = Lesson(8, "Images: HWC and CHW")

SIDES = [(2, 4), (2, 2), (3, 3), (4, 2), (1, 2)]
COLOUR_PICTURES = [f"{literal(height, width, 3)}.to(torch.uint8)" for height, width in SIDES]
SIDES_EXCHANGED = "The channels are in place, but height and width have changed places."


@lesson.prediction(
    hints=[
        "Work out the strides first. How many slots does one pixel take? And one row?",
        "A pixel takes 3 slots, and a row takes 64 × 3. The index is (2, 5, 1).",
    ],
    why="The strides are (192, 3, 1), and green is channel 1: 2 × 192 + 5 × 3 + 1 = 400.",
    mistakes=[
        Mistake(399, "off-by-one", "That slot holds this pixel's red."),
        Mistake(401, "off-by-one", "That slot holds this pixel's blue. Channels count from 0."),
        Mistake(134, "channels-forgotten", "Each pixel that you pass takes three slots, not one."),
        Mistake(304, "transposed", "A row has 64 pixels. 48 is the number of rows."),
        Mistake(
            3205,
            "planar-for-interleaved",
            "That would be right if all the reds came first. Here the channels take turns.",
        ),
    ],
)
def slot_of_green():
    return torch.zeros(48, 64, 3)[2, 5, 1].storage_offset()


@lesson.prediction(
    hints=[
        "`permute` moves nothing in storage. How far is it from a pixel's red to its green?",
        "The HWC strides are (192, 3, 1). Each goes wherever its dimension goes.",
    ],
    why="The strides are the old ones in a new order, so the channels are still 1 slot apart.",
    mistakes=[
        Mistake(
            (3072, 64, 1),
            "assumed-copy",
            "Those would belong to a new (3, 48, 64) tensor. `permute` makes a view.",
        ),
        Mistake((192, 3, 1), "strides-unchanged", "Those are the strides before the `permute`."),
        Mistake((1, 3, 192), "transposed", SIDES_EXCHANGED),
        Mistake((3, 48, 64), "shape-for-strides", "That is the new shape. What are the strides?"),
    ],
)
def strides_of_chw():
    return torch.zeros(48, 64, 3).permute(2, 0, 1).stride()


@lesson.exercise(
    inputs=cases(image=blocks()),
    result="view",
    hints=[
        "No number has to move. Only the order of the dimensions changes.",
        "For each dimension of the result, say which dimension of `image` it is. Channels are 2.",
        "`image.permute(2, ?, ?)`",
    ],
    why="`permute` moves each dimension with its stride, so every pixel keeps its own colours.",
    mistakes=[
        Mistake(lambda image: image.reshape(image.shape[2], *image.shape[:2]), "scrambled"),
        Mistake(
            lambda image: image.transpose(0, 2),
            "transposed",
            "The channels are first, but height and width have changed places too: that is CWH.",
        ),
        Mistake(lambda image: image.permute(1, 2, 0), "dimensions-out-of-order"),
        Mistake(lambda image: image.permute(2, 0, 1).contiguous(), "copy-not-view"),
    ],
)
def hwc_to_chw(image):
    """Return a view of the height × width × channels image, with the channels first."""
    return image.permute(2, 0, 1)


@lesson.exercise(
    inputs=[
        *(
            f"data = {literal(3 * height * width)}; height = {height}; width = {width}"
            for height, width in SIDES
        ),
        f"data = {literal(20)}[2:]; height = 2; width = 3",
    ],
    result="view",
    hints=[
        "First give the data the shape that it really has. Which dimension changes slowest?",
        "It is really (3, height, width). From there, move the channels to the end.",
        "`data.view(3, height, width).permute(?, ?, 0)`",
    ],
    why="`view` must describe the order that the storage has. `permute` then gives the order "
    "that you want.",
    mistakes=[
        Mistake(lambda data, height, width: data.view(height, width, 3), "scrambled"),
        Mistake(lambda data, height, width: data.view(3, height, width), "dimensions-out-of-order"),
        Mistake(
            lambda data, height, width: data.view(3, height, width).transpose(0, 2),
            "transposed",
            SIDES_EXCHANGED,
        ),
        Mistake(
            lambda data, height, width: data.view(3, height, width).permute(2, 0, 1),
            "dimensions-out-of-order",
            "`permute(2, 0, 1)` leads from HWC to CHW. The way back is a different order.",
        ),
        Mistake(
            lambda data, height, width: data.view(3, height, width).permute(1, 2, 0).contiguous(),
            "copy-not-view",
        ),
    ],
)
def from_planar(data, height, width):
    """Return an HWC view of the 1-d data, which holds a red, a green and a blue plane."""
    return data.view(3, height, width).permute(1, 2, 0)


def _swaps_two_views(image):
    image = image.clone()
    image[..., 0], image[..., 2] = image[..., 2], image[..., 0]
    return image


@lesson.exercise(
    inputs=cases(
        image=[*COLOUR_PICTURES, "torch.arange(24).to(torch.uint8).view(3, 2, 4).permute(1, 2, 0)"]
    ),
    hints=[
        "Which dimension of an HWC image runs through blue, green and red?",
        "`flip` is the right call. Its number says which dimension to reverse.",
        "Height is dimension 0, and width is dimension 1. Reverse the one that is left.",
    ],
    why="The channels are dimension 2. Reversing it exchanges blue and red, and green stays.",
    mistakes=[
        Mistake(
            lambda image: image.flip(0),
            "wrong-dimension",
            "That reverses the rows, so the picture is upside down. Where are the channels?",
        ),
        Mistake(
            lambda image: image.flip(1),
            "wrong-dimension",
            "That reverses the columns, like a mirror. Where are the channels?",
        ),
        Mistake(
            lambda image: image[..., ::-1],
            "negative-step",
            "That works in numpy, but a tensor refuses a negative step. Use a call that copies.",
        ),
        Mistake(
            lambda image: image.permute(2, 1, 0),
            "permuted-not-flipped",
            "That reverses the order of the dimensions. Reverse the numbers along one of them.",
        ),
        Mistake(
            _swaps_two_views,
            "swapped-views",
            "Two channels are now the same. They are views, so the first write destroyed what "
            "the second needed.",
        ),
    ],
)
def bgr_to_rgb(image):
    """Return the HWC image with its three channels in the opposite order. Leave image as it was."""
    return image.flip(2)


@lesson.exercise(
    inputs=cases(
        image=[
            "torch.tensor([[[255, 0, 51], [102, 204, 153]]], dtype=torch.uint8)",
            *COLOUR_PICTURES,
            f"{literal(2, 3, 1)}.to(torch.uint8)",
            "torch.arange(24).to(torch.uint8).view(3, 2, 4).permute(1, 2, 0)",
        ]
    ),
    hints=[
        "There are three things to change: the order of the dimensions, their number, and the "
        "values. Do them one at a time.",
        "`unsqueeze(0)` adds the batch dimension. Which number must you divide by?",
        "`image.permute(2, 0, 1).unsqueeze(0)` has the right shape. Dividing it with `/` gives "
        "float32.",
    ],
    why="`permute` and `unsqueeze` are views. The division makes the one copy, and gives float32.",
    mistakes=[
        Mistake(lambda image: image.permute(2, 0, 1) / 255, "dimension-lost"),
        Mistake(lambda image: image[None] / 255, "dimensions-out-of-order"),
        Mistake(lambda image: image.reshape(1, -1, *image.shape[:2]) / 255, "scrambled"),
        Mistake(lambda image: image.transpose(0, 2)[None] / 255, "transposed", SIDES_EXCHANGED),
        Mistake(
            lambda image: image.permute(2, 0, 1)[None].float(),
            "step-missing",
            "The shape is right, but the values still run up to 255. Converting does not scale.",
        ),
        Mistake(
            lambda image: image.permute(2, 0, 1)[None] / 256,
            "off-by-one",
            "Nearly. There are 256 values, but the largest is 255, and it should become exactly 1.",
        ),
    ],
)
def for_network(image):
    """Return the uint8 HWC image as a float32 NCHW batch of one, with values from 0 to 1."""
    return image.permute(2, 0, 1).unsqueeze(0) / 255


@lesson.prediction(
    hints=[
        "The storage is that of a contiguous tensor in the order N, H, W, C. What is its shape?",
        "A contiguous (2, 4, 5, 3) has strides (60, 15, 3, 1). List them in the order N, C, H, W.",
    ],
    why="It is 1 slot to the next channel, 3 to the next pixel, 15 to a row and 60 to a picture.",
    mistakes=[
        Mistake(
            (60, 15, 3, 1),
            "dimensions-out-of-order",
            "Those are the right strides, in the order N, H, W, C. But the shape is still NCHW.",
        ),
        Mistake(
            (60, 20, 5, 1),
            "planar-for-interleaved",
            "Those are the ordinary contiguous strides. In `channels_last`, how far is it from a "
            "pixel's red to its green?",
        ),
        Mistake((60, 1, 12, 3), "transposed", "A row has 5 pixels. 4 is the number of rows."),
    ],
)
def strides_of_channels_last():
    return torch.zeros(2, 3, 4, 5).contiguous(memory_format=torch.channels_last).stride()
