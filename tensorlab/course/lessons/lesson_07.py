"""Exercises of lesson 07."""

import numpy as np

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, Rule, cases, literal, matrices, vectors
from tensorlab.inspection import relation

lesson = Lesson(7, "Sharing memory")


@lesson.exercise(
    inputs=[
        "array = np.array([1.5, 4.0, 2.5])",
        "array = np.array([[3, 8, 5], [7, 2, 9]])",
        "array = np.array([[0.5, 2.0], [4.5, 1.0]], dtype=np.float32)",
        "array = np.array([[3, 8, 5], [7, 2, 9]], dtype=np.uint8).T",
        "array = np.array([6, 1, 8, 3, 5, 2])[1::2]",
    ],
    result="view",
    hints=[
        "`torch.tensor` always copies. Which of this lesson's calls do not?",
        "Its name says where the memory comes from: `torch.from_...`.",
    ],
    why="`from_numpy` lays a tensor over the array's own memory, with its dtype and strides.",
    mistakes=[
        Mistake(
            lambda array: torch.tensor(array),
            "copy-not-view",
            "The values are right, but they are a copy: a write to the array would not show in "
            "your tensor. `torch.tensor` and `clone` always copy.",
        ),
        Mistake(
            lambda array: torch.from_numpy(array).float(),
            "wrong-dtype",
            "It changes the dtype, and a change of dtype has to copy. Keep the array's own.",
        ),
        Mistake(lambda array: array, "wrong-type"),
    ],
)
def share_with_numpy(array):
    """Return a tensor on the array's own memory."""
    return torch.from_numpy(array)


@lesson.prediction(
    hints=[
        "What is the dtype of `array`? What is the dtype of each tensor?",
        "`array` is float64, and `float()` means float32. Which calls have nothing to change?",
    ],
    why="`a` and `d` stay float64, so they share. `b` and `c` are float32, so they are copies.",
    mistakes=[
        Mistake(
            (True, False, False, False),
            "assumed-copy",
            "Look again at `d`. What dtype did it have before `to`?",
        ),
        Mistake(
            (True, False, True, True),
            "assumed-view",
            "Look again at `c`. `from_numpy` shares, but which dtype does `float()` ask for?",
        ),
        Mistake(
            (True, True, True, True),
            "assumed-view",
            "A float64 takes 8 bytes and a float32 takes 4. Can they be the same memory?",
        ),
        Mistake(
            (False, False, False, True),
            "assumed-copy",
            "`as_tensor` is not `torch.tensor`: it copies only when it must.",
        ),
    ],
)
def which_follow_the_array():
    array = np.array([1.5, 2.5])
    a = torch.as_tensor(array)
    b = torch.as_tensor(array, dtype=torch.float32)
    c = torch.from_numpy(array).float()
    d = torch.from_numpy(array).to(torch.float64)
    array[0] = 99
    return tuple(t[0].item() == 99 for t in (a, b, c, d))


@lesson.exercise(
    inputs=[
        "array = np.array([1.5, 4.0, 2.5])",
        "array = np.array([3, 8, 5, 1])",
        "array = np.array([0.5, 2.0], dtype=np.float32)",
        "array = np.array([6, 1, 8, 3, 5, 2])[1::2]",
    ],
    hints=[
        "No tensor can read that memory backwards, so the numbers have to move. Who can move them?",
        "numpy can, before you make the tensor. Or the tensor can, afterwards.",
        "An array has `.copy()`, and a tensor has `.flip(0)`.",
    ],
    why="The array is shared as it is, and `flip` then copies it backwards. `array[::-1].copy()` "
    "would do the same on numpy's side.",
    mistakes=[
        Mistake(
            lambda array: torch.from_numpy(array[::-1]),
            "negative-stride",
            "The array that reaches the tensor still has a negative stride. Even `torch.tensor` "
            "refuses that. Copy it first, or reverse it afterwards.",
        ),
        Mistake(
            lambda array: torch.from_numpy(array)[::-1],
            "negative-step",
            "A tensor cannot be sliced with a negative step. Lesson 04 had a call that reverses.",
        ),
        Mistake(lambda array: torch.tensor(array.tolist()[::-1]), "wrong-dtype"),
        Mistake(lambda array: array[::-1].copy(), "wrong-type"),
    ],
)
def newest_first(array):
    """Return the 1-d array backwards, as a tensor of its dtype. Leave the array as it was."""
    return torch.from_numpy(array).flip(0)


@lesson.prediction(
    hints=[
        "After each line, ask which storage the name `t` reads.",
        "`t = t + 100` moves `t` to a new storage. Where does the last line write?",
    ],
    why="Only the first `+=` writes to the shared memory. After `t = t + 100`, `t` is elsewhere.",
    mistakes=[
        Mistake([1111, 1112], "assumed-view", "The array follows the memory, not the name `t`."),
        Mistake(
            [1011, 1012],
            "link-outlives-rebinding",
            "The last `+=` does write in place. But is `t` still on the array's memory by then?",
        ),
        Mistake([1, 2], "assumed-copy", "`numpy()` does not copy, and `+=` writes in place."),
    ],
)
def array_after_two_sums():
    t = torch.tensor([1, 2])
    array = t.numpy()
    t += 10
    t = t + 100
    t += 1000
    return array.tolist()


@lesson.exercise(
    inputs=[
        "array = np.array([1.5, 4.0, 2.5]); bias = 0.5",
        "array = np.array([[3.0, 8.0], [7.0, 2.0]], dtype=np.float32); bias = 2.0",
        "array = np.array([6.0, 1.0, 8.0, 3.0])[::2]; bias = -1.5",
    ],
    hints=[
        "The first line is fine. After the second, which storage does `readings` read?",
        "You need a subtraction that writes into the memory that it reads.",
        "`+=` adds in place, and subtraction has a short form just like it.",
    ],
    why="`-=` writes into the tensor's storage, and that storage is the array's memory.",
    mistakes=[
        Mistake(lambda array, bias: torch.from_numpy(array) - bias, "input-unchanged"),
        Mistake(lambda array, bias: torch.tensor(array).sub_(bias), "input-unchanged"),
        Mistake(
            lambda array, bias: torch.from_numpy(array).float().sub_(bias),
            "wrote-to-a-copy",
            "It works for a float32 array only. For any other, a change of dtype makes a copy, "
            "and the write stays in the copy.",
        ),
        Mistake(
            lambda array, bias: torch.from_numpy(array).add_(bias),
            "wrong-sign",
            "That adds the bias. The sensor reads too high, so take it away.",
        ),
    ],
)
def remove_bias(array, bias):
    """Subtract bias from all of the caller's array. What you return does not matter."""
    readings = torch.from_numpy(array)
    readings -= bias


def _reads_the_packet(result, packet):
    return relation(result, np.frombuffer(packet, np.uint8)) != "separate"


@lesson.exercise(
    inputs=[
        "packet = bytearray([9, 9, 9, 9, 5, 0, 1, 1, 7, 0])",
        "packet = bytearray([1, 2, 3, 4, 0, 2, 255, 255, 3, 0, 8, 1])",
        "packet = bytearray([8, 0, 8, 0, 44, 1, 2, 0, 6, 0, 0, 1, 9, 0])",
    ],
    rules=[
        Rule(
            _reads_the_packet,
            "copy-not-view",
            "The values are right, but they are not on the packet's memory. Look for a step that "
            "copies: a slice of a `bytearray` does, like a slice of a list.",
        )
    ],
    hints=[
        "You must tell `frombuffer` two things: what the bytes mean, and where to begin.",
        "`packet[4:]` would be a copy. Skip the label with a keyword, which counts in bytes.",
        "Call `torch.frombuffer(packet, dtype=..., offset=...)`, with both gaps filled in.",
    ],
    why="`offset=4` skips the label's four bytes, and `dtype` reads the rest two bytes at a time.",
    mistakes=[
        Mistake(lambda packet: torch.frombuffer(packet[4:], dtype=torch.int16), "copy-not-view"),
        Mistake(
            lambda packet: torch.frombuffer(packet, dtype=torch.int16)[4:],
            "bytes-for-slots",
            "That skips 4 samples, which is 8 bytes. The label is only 4 bytes long.",
        ),
        Mistake(
            lambda packet: torch.frombuffer(packet, dtype=torch.int16, offset=2),
            "bytes-for-slots",
            "That skips only 2 bytes. The `offset` of `frombuffer` counts bytes, not samples.",
        ),
        Mistake(
            lambda packet: torch.frombuffer(packet, dtype=torch.int16),
            "offset-ignored",
            "The first two of those numbers are the label, not sound.",
        ),
        Mistake(
            lambda packet: torch.frombuffer(packet, dtype=torch.uint8, offset=4),
            "bytes-for-slots",
            "That makes a number of each byte, but each sample is two bytes. Give the dtype to "
            "`frombuffer` itself: converting afterwards cannot join the bytes.",
        ),
    ],
)
def samples_in(packet):
    """Return the int16 samples that follow the first 4 bytes, on the packet's own memory."""
    return torch.frombuffer(packet, dtype=torch.int16, offset=4)


@lesson.exercise(
    inputs=cases(x=[*matrices(), *vectors(floats=True), literal(2, 3, 2, floats=True)]),
    result="copy",
    hints=[
        "Some calls copy only when they must. You need one that always does.",
        "`contiguous`, `reshape` and `to` may all hand back the same memory. Lesson 03 had "
        "a call that never does.",
    ],
    why="`clone` always makes a new storage, whatever the strides.",
    mistakes=[
        Mistake(
            lambda x: x.contiguous(),
            "view-not-copy",
            "This copies only when it must. An input that is already contiguous comes back on the "
            "same memory.",
        ),
        Mistake(lambda x: x[:], "view-not-copy"),
        Mistake(lambda x: x.tolist(), "list-returned"),
        Mistake(lambda x: x.clone, "method-returned"),
    ],
)
def independent_copy(x):
    """Return a tensor with the values of x that shares no memory with it."""
    return x.clone()


@lesson.exercise(
    inputs=[
        "rain = np.array([1.0, 2.0]); hours = 2",
        "rain = np.array([1.0, 2.0, 5.0]); hours = 3",
        "rain = np.array([0.5, 1.5]); hours = 4",
        "rain = np.array([3.0, 0.25, 2.0]); hours = 1",
    ],
    any_dtype=True,
    hints=[
        "How many storages are there in the log? How many should there be?",
        "`level` will be written to again, so each entry must be a copy, made in its own hour.",
        "Change only the `append` line. Of the first picture's two calls, use the one that copied.",
    ],
    why="`torch.tensor` copies the levels as they are now, so the next `+=` cannot reach them.",
    mistakes=[
        Mistake(
            lambda rain, hours: [torch.from_numpy(rain * hours)] * hours,
            "view-not-copy",
            "Every entry shows the last hour: they all read one array, which kept changing. "
            "Copy the levels inside the loop, with a call that always copies.",
        ),
        Mistake(
            lambda rain, hours: [torch.tensor(rain * hour) for hour in range(hours)],
            "off-by-one",
            "Those are the levels at the start of each hour. Add the rain first.",
        ),
        Mistake(lambda rain, hours: [rain * (hour + 1) for hour in range(hours)], "wrong-type"),
    ],
)
def water_log(rain, hours):
    """Return a list of tensors: the levels after each hour. Leave rain as it was."""
    level = np.zeros(len(rain))
    log = []
    for _ in range(hours):
        level += rain
        log.append(torch.tensor(level))
    return log
