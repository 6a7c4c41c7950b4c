"""`plotter` draws each function's true curve and values."""

import pytest

import tensorlab
from tensorlab_widgets import plotter
from tensorlab_widgets.pictures.plotter import FUNCTIONS
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.marks import Polyline
from tests.support.scenes import assert_tidy


def curve(picture):
    return [m for m in picture.scene.marks() if isinstance(m, Polyline) and m.colour == "dim1"]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_a_curve_and_pytorchs_values(pytorch, name):
    picture = plotter(name)
    assert_tidy(picture.scene)
    assert sum(len(piece.points) for piece in curve(picture)) > 90
    texts = [cell.text for cell in picture.scene.cells()]
    x = pytorch.tensor([float(text) for text in texts[:9]])
    others = FUNCTIONS[name] if name == "mvlgamma" else x.new_tensor(FUNCTIONS[name])
    expected = [float(value_text(y)) for y in getattr(pytorch, name)(x, *others).tolist()]
    assert list(map(float, texts[9:])) == pytest.approx(expected, nan_ok=True, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "count"), [("tanh", 1), ("floor", 4), ("reciprocal", 2), ("tan", 3)]
)
def test_a_curve_breaks_at_jumps_and_poles(name, count):
    assert len(curve(plotter(name))) == count


@pytest.mark.parametrize(
    "between", [(-1e-7, 1e-7), (-1e30, 1e30), (-9, -1), (1e6, 1e6 + 1), (0, 88)]
)
@pytest.mark.parametrize("name", ["log", "exp", "sign"])
def test_any_range_is_tidy(name, between):
    assert_tidy(plotter(name, "log1p", between=between).scene)


def test_the_values_wrap_in_a_narrow_room():
    picture = plotter("fmod", "remainder", between=(-7, 7), other=3)
    scene, scale = picture.fitted(400)
    assert_tidy(scene)
    assert scale == 1
    assert {(c.name, c.text) for c in scene.cells()} == {
        (c.name, c.text) for c in picture.scene.cells()
    }


def test_what_is_typed_is_checked():
    picture = plotter(tensorlab.clamp)
    picture.set("other", "0, 0.5")
    for control, typo in [
        ("other", "1"),
        ("between", "2, 1"),
        ("between", "0, inf"),
        ("other", "'a', 1"),
    ]:
        picture.set(control, typo)
        assert picture.problem
        assert repr(picture).endswith("clamp(x, 0, 0.5): 0., 0., 0., 0., 0., 0.5, 0.5, 0.5, 0.5")
    with pytest.raises(ValueError, match="'sum' cannot be plotted"):
        plotter("sum")


def test_with_nothing_to_plot_there_are_still_controls():
    picture = plotter("nothing")
    picture.set("function", "abs")
    assert repr(picture).endswith("abs(x): 4., 3., 2., 1., 0., 1., 2., 3., 4.")
