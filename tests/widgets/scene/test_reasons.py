"""Each kind of reason has one drawing, whichever picture meets it."""

import pytest

import tensorlab as torch
from tensorlab.core import reasons
from tensorlab_widgets import broadcaster, explain, operation, reshaper, slicer
from tensorlab_widgets.scene.reasons import evidence
from tests.support.scenes import assert_tidy, words

x, row = torch.arange(12).view(3, 4), torch.arange(3)


@pytest.mark.parametrize(
    ("code", "makers", "drawn"),
    [
        ("x.T.view(12)", [lambda: reshaper(x, "T.view(12)")], "−7, not +4"),
        ("x.view(5)", [lambda: reshaper(x, "view(5)")], "12 elements ≠ (5,)"),
        (
            "x + row",
            [lambda: broadcaster(x, row), lambda: operation("where", x > 0, x, row)],
            "clash",
        ),
        ("x.expand(3, 5)", [lambda: reshaper(x, "expand(3, 5)")], "equal clash"),
        ("x @ x", [lambda: operation("matmul", x, x)], "inner sizes differ"),
        ("torch.tensordot(x, x, 1)", [lambda: operation("tensordot", x, x, 1)], "sizes differ"),
        ("torch.cat([x, x.T])", [lambda: operation("cat", [x, x.T])], "joined must match"),
        (
            "x[7]",
            [
                lambda: slicer(x, "7"),
                lambda: slicer(x, "[0, 7]"),
                lambda: reshaper(x, "select(0, 7)"),
                lambda: operation("index_select", x, 0, torch.tensor([7])),
            ],
            "indices of dimension 0 0 1 2 7 not there",
        ),
        ("x[-4]", [lambda: slicer(x, "-4")], "-4 not there -3 -2 -1"),
        ("x[0, 0, 0]", [lambda: slicer(x, "0, 0, 0")], "dimensions 0 1 2 not there"),
        ("x.sum(5)", [lambda: operation("sum", x, 5)], "dimensions 0 1 5 not there"),
        ("x.mean()", [lambda: operation("mean", x)], "torch.int64 ≠ floats"),
        ("x @ x.T.float()", [lambda: operation("mm", x, x.T.float())], "int64 ≠ torch.float32"),
    ],
)
def test_pictures_and_explain_draw_the_same_reason(code, makers, drawn):
    for picture in [*(make() for make in makers), explain(code)]:
        assert drawn in words(picture.scene)
        assert_tidy(picture.scene)


def test_only_the_side_at_fault_is_ringed():
    left, right = torch.ones(2, 3), torch.ones(2, 3)
    cells = operation("matmul", left, right).scene.cells()
    assert [cell.name for cell in cells if cell.ring] == ["left[0, 2]", "left[1, 2]"]


@pytest.mark.parametrize(
    "reason",
    [
        reasons.CannotGrow((3,), (2, 3)),
        reasons.CannotShrink((2, 3), (3,)),
        reasons.CannotCast(torch.float32, torch.int64),
        reasons.OddRank(((2, 3), (3,)), 1),
        reasons.MaskMisfit(((2,), (3, 4)), (0, 0)),
        reasons.UnpairedIndices(((2,), (3,), (1, 1))),
        reasons.BroadcastClash(((2, 3, 4), (5, 4, 2)), (0, 0), 2),
        reasons.OutOfBounds(0, 0, 0),
        reasons.MixedDevices((torch.device("cpu"), torch.device("meta"))),
        *(reasons.WrongDtype(torch.int8, needs) for needs in reasons.Needs),
    ],
    ids=lambda reason: type(reason).__name__,
)
def test_the_rarer_reasons_mark_a_fault_too(reason):
    scene = evidence(reason, [])
    assert_tidy(scene)
    assert any(span.colour == "error" for label in scene.labels() for span in label.spans)
