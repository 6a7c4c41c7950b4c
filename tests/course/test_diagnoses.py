"""Answers that no exercise lists: right ones spelled oddly, and wrong ones that need a name."""

import math

import numpy as np
import pytest

from tensorlab.course import check, exercises

RIGHT, UNKNOWN = "right", "unknown"

# For each exercise: the body of an answer, and what the checker should call it.
ANSWERS = {
    "halves_like": {
        "return torch.zeros(x.shape) + 0.5": RIGHT,
        "return torch.ones(*x.size()).div_(2)": RIGHT,
        "return x.float() * 0 + 0.5": RIGHT,
        "return torch.tensor(0.5).expand(x.shape)": RIGHT,
        "return torch.zeros_like(x).fill_(0.5)": "truncated",
        "return torch.full(x.shape, 0.5, dtype=x.dtype)": "truncated",
        "return torch.full(x.shape, 0.5, dtype=torch.float64)": "wrong-dtype",
        "return x.float().fill_(0.5)": "input-changed",
        "return torch.full((x.numel(),), 0.5)": "wrong-shape",
        "return torch.full((x.shape[0], x.shape[1]), 0.5)": "fixed-rank",
        "return np.full(x.shape, 0.5, 'float32')": "wrong-type",
        "return torch.full_like(x.shape, 0.5)": "wrong-arguments",
        "return x.float() * 0.5": "values-used",
        "return torch.zeros(x.shape)": UNKNOWN,
    },
    "address": {
        "return np.dot(index, strides) + offset": RIGHT,
        "return (torch.tensor(index) * torch.tensor(strides)).sum().item() + offset": RIGHT,
        "if not index: return offset\n"
        "return address(index[1:], strides[1:], offset + index[0] * strides[0])": RIGHT,
        "return np.dot(index, strides)": "offset-ignored",
        "return np.dot(index, strides) + offset + 1": "off-by-one",
        "return float(np.dot(index, strides) + offset)": "wrong-type",
        "return torch.tensor(np.dot(index, strides) + offset)": "tensor-returned",
        "(i, j), (a, b) = index, strides\nreturn offset + i * a + j * b": "fixed-rank",
        "print(np.dot(index, strides) + offset)": "nothing-returned",
        "return offset + index * strides": "wrong-arguments",
        "return address(index, strides, offset)": "endless-recursion",
    },
    "contiguous_strides": {
        "return torch.empty(shape).stride()": RIGHT,
        "return torch.Size(math.prod(shape[d + 1:]) for d in range(len(shape)))": RIGHT,
        "return [np.prod(shape[d + 1:], dtype=int) for d in range(len(shape))]": RIGHT,
        "return [s // 8 for s in np.empty(shape, order='F').strides]": "column-major",
        "return shape[1], 1": "fixed-rank",
        "return (math.prod(shape[d + 1:]) for d in range(len(shape)))": "wrong-type",
    },
    "last_column": {
        "return x.T[-1]": RIGHT,
        "return x.select(1, x.size(1) - 1)": RIGHT,
        "return x.unbind(1)[-1]": RIGHT,
        "return x[..., -1:].squeeze(1)": RIGHT,
        "return x[:][-1]": "wrong-dimension",
        "return x[-1].clone()": "wrong-dimension",
        "return x[-1:]": "wrong-dimension",
        "return x[:, -1:].squeeze()": "dimension-lost",
        "return x[:, [-1]]": "dimension-kept",
        "return x.flip(1)[:, 0]": "copy-not-view",
        "return x[:, -1] + 0": "copy-not-view",
        "return x[:, -1].contiguous()": "copy-not-view",
        "return x[:, -1].flip(0)": "reversed",
        "return x[:, -1].float()": "wrong-dtype",
        "return x[:, -1].tolist()": "list-returned",
        "return x[:, 2]": "fixed-size",
        "return x[:, x.shape[1]]": "index-out-of-range",
        "return x[:, x.shape[0] - 1]": "square-only",
        "return x.view(-1)[x.shape[1] - 1::x.shape[1]]": "contiguous-only",
        "return x.as_strided([len(x)], [x.stride(0)], x.stride(1) * (x.size(1) - 1))": (
            "offset-ignored"
        ),
        "x[:, -1]": "nothing-returned",
        "return y[:, -1]": "undefined-name",
        "return x.column(-1)": "unknown-attribute",
        "return x": "input-returned",
        "return x[:, -1] * 3 + 7": UNKNOWN,
    },
    "every_other_column": {
        "return x.T[::2].T": RIGHT,
        "return x.unfold(1, 1, 2).squeeze(2)": RIGHT,
        "return x[:, torch.arange(x.size(1)) % 2 == 0]": "copy-not-view",
        "return x.index_select(1, torch.arange(0, x.size(1), 2))": "copy-not-view",
        "return x[:][::2]": "wrong-dimension",
        "return x[:, 1::2].clone()": "off-by-one",
        "return x[:, 2::2]": "off-by-one",
        "return x.T[::2]": "transposed",
        "return x[:, [0, 2]]": "fixed-size",
        "return x[:, 0:len(x):2]": "square-only",
    },
    "zero_first_row": {
        "x[0].zero_()\nreturn 'done'": RIGHT,
        "x[:1] *= 0\nreturn x": RIGHT,
        "for j in range(x.shape[1]): x[0][j] = 0": RIGHT,
        "x[[0]] = 0": RIGHT,
        "x = x.clone()\nx[0] = 0\nreturn x": "input-unchanged",
        "row = x[0]\nrow = 0": "input-unchanged",
        "x[[0]].zero_()": "input-unchanged",
        "x[0] == 0": "input-unchanged",
        "x[0].zero_": "input-unchanged",
        "x[:, :1] = 0": "wrong-dimension",
        "x[:2] = 0": "too-much-written",
        "x[1:] = 0": "wrong-part-written",
        "x[0] = torch.zeros(4)": "fixed-size",
        "for j in range(len(x)): x[0, j] = 0": "square-only",
        "x.view(-1)[:x.shape[1]] = 0": "contiguous-only",
        "x.reshape(-1)[:x.shape[1]] = 0": "contiguous-only",
    },
    "flat": {
        "return x.contiguous().view(x.numel())": RIGHT,
        "return torch.tensor(np.ravel(x.tolist()))": RIGHT,
        "return x[torch.ones_like(x, dtype=torch.bool)]": RIGHT,
        "return x.clone().view(-1)": "contiguous-only",
        "return x.view(x.numel())": "contiguous-only",
        "return x.T.reshape(-1)": "column-major",
        "return x.t().flatten()": "column-major",
        "return x.reshape(-1, 1)": "dimension-kept",
        "return x.reshape(12)": "fixed-size",
        "return x.reshape(x.shape[0] * x.shape[1])": "fixed-rank",
        "return x.flatten().tolist()": "list-returned",
    },
    "windows": {
        "return x.as_strided((len(x) - size + 1, size), 2 * x.stride())": RIGHT,
        "return x.as_strided((len(x) - size + 1, size), (1, 1), 0)": "contiguous-only",
        "return x.as_strided((len(x) - size, size), 2 * x.stride())": "off-by-one",
        "return torch.stack([x[i:i + size] for i in range(len(x) - size + 1)])": "copy-not-view",
        "return x.contiguous().unfold(0, size, 1)": "copy-not-view",
        "return [x[i:i + size] for i in range(len(x) - size + 1)]": "list-returned",
        "return x.unfold(0, 3, 1)": "fixed-size",
    },
    "independent_copy": {
        "return x + 0": RIGHT,
        "return torch.empty_like(x).copy_(x)": RIGHT,
        "return torch.tensor(x.tolist())": RIGHT,
        "return x.detach()": "view-not-copy",
        "return x": "view-not-copy",
        "return torch.from_numpy(x.numpy())": "view-not-copy",
        "return x.reshape(-1).reshape(x.shape)": "view-not-copy",
        "return x.numpy().copy()": "wrong-type",
        "return x.copy()": "unknown-attribute",
    },
    "share_with_numpy": {
        "return torch.as_tensor(array)": RIGHT,
        "return torch.asarray(array)[...]": RIGHT,
        "return torch.from_numpy(array.copy())": "copy-not-view",
        "return torch.from_numpy(np.ascontiguousarray(array))": "copy-not-view",
        "return torch.from_numpy(array).clone()": "copy-not-view",
    },
    "hwc_to_chw": {
        "return image.movedim(-1, 0)": RIGHT,
        "return image.transpose(0, 2).transpose(1, 2)": RIGHT,
        "h, w, c = image.shape\nreturn image.view(c, h, w)": "scrambled",
        "h, w, c = image.shape\nreturn image.reshape(c, h, w).clone()": "scrambled",
        "return image.permute(0, 2, 1)": "dimensions-out-of-order",
        "return torch.stack(image.unbind(2))": "copy-not-view",
        "return image.permute(2, 0, 1)[None]": "dimension-kept",
    },
    "side_by_side": {
        "return torch.hstack((a, b))": RIGHT,
        "return torch.cat([a.T, b.T]).T": RIGHT,
        "return torch.vstack((a, b))": "wrong-dimension",
        "return torch.cat([a.T, b.T])": "transposed",
        "return torch.cat(a, b)": "wrong-arguments",
        "return torch.cat([a, b], 2)": "index-out-of-range",
        "return [a, b]": "list-returned",
    },
    "repeat_rows": {
        "return torch.broadcast_to(v, (n, len(v)))": RIGHT,
        "return v.as_strided((n, len(v)), (0, v.stride(0)))": RIGHT,
        "return torch.stack([v] * n)": "copy-not-view",
        "return v.expand(n, -1).contiguous()": "copy-not-view",
        "return v.clone().expand(n, -1)": "copy-not-view",
        "return v.expand(n + 1, -1)": "off-by-one",
        "return v.expand(len(v), n)": "transposed",
    },
    "center_rows": {
        "return (x.T - x.mean(1)).T": RIGHT,
        "return torch.stack([row - row.sum() / len(row) for row in x])": RIGHT,
        "return x - x.mean(-1)": "keepdim-missing",
        "return x - x.mean(0, keepdim=True)": "wrong-dimension",
        "return x.mean(1, keepdim=True) - x": "wrong-sign",
        "x -= x.mean(1)[:, None]\nreturn x": "input-changed",
        "return x - x.sum(1, keepdim=True) / len(x)": "square-only",
        "return x.double() - x.mean(1, keepdim=True)": "wrong-dtype",
    },
}


def define(name, body, library):
    [exercise] = [exercise for exercise in exercises() if exercise.name == name]
    lines = [f"def {name}({', '.join(exercise.parameters)}):", *body.splitlines()]
    names = {"torch": library, "np": np, "math": math}
    exec("\n    ".join(lines), names)
    return names[name]


@pytest.mark.parametrize(
    ("name", "body", "verdict"),
    [(name, *answer) for name, answers in ANSWERS.items() for answer in answers.items()],
)
def test_the_answer_gets_its_name(name, body, verdict, library):
    result = check(define(name, body, library))
    expected = {RIGHT: ("correct", None), UNKNOWN: ("incorrect", None)}
    assert (result.status, result.misconception) == expected.get(verdict, ("incorrect", verdict))


def test_the_failing_input_can_be_pasted_and_shows_what_was_reported(library):
    answer = define("last_column", "return x[-1]", library)
    result = check(answer)

    def pasted(function):
        return eval(result.example, {"torch": library, "last_column": function})

    assert pasted(lambda x: x.shape) == (2, 3)
    assert pasted(answer).tolist() == result.yours.values.tolist()
    assert pasted(lambda x: x[:, -1]).tolist() == result.expected.values.tolist()
    assert result.example in result.message


def test_the_first_lessons_hear_no_word_that_they_have_not_been_taught():
    for exercise in (exercise for lesson in range(3) for exercise in exercises(lesson)):
        messages = [check(**{exercise.name: wrong}).message for wrong in exercise.mistakes]
        said = " ".join([*messages, *exercise.hints, exercise.why]).lower()
        assert [w for w in ("stride", "storage", "view", "contiguous", "slot") if w in said] == []
