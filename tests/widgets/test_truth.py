"""On arrays of any geometry, scenes tell the truth and are tidy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tensorlab.inspection.words import typed_index
from tensorlab_widgets import reshaper, show, slicer, walk
from tensorlab_widgets.scene.folding import MOST_CELLS
from tensorlab_widgets.scene.layout import Scene
from tensorlab_widgets.scene.marks import Box, Label, Span
from tests.support.scenes import assert_tidy, assert_truthful


@st.composite
def views(draw):
    """A sliced, flipped and permuted view, in which each value is the number of its own slot."""
    shape = draw(arrays.array_shapes(min_dims=0, max_dims=5, min_side=1, max_side=4))
    shape += draw(st.sampled_from([(), (), (40,)]))
    whole = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    view = whole[(*(draw(st.slices(size)) for size in shape if draw(st.booleans())), ...)]
    view = view.transpose(draw(st.permutations(range(view.ndim))))
    return np.broadcast_to(view, (2, *view.shape)) if draw(st.integers(0, 5)) == 0 else view


def assert_values_are_slots(scene):
    for cell in scene.cells():
        if cell.storage == "A":
            assert cell.text == str(cell.slot), cell


@settings(max_examples=60)
@given(views())
def test_show(x):
    scene = show(x=x, t=x.T, c=x.copy()).scene
    assert_tidy(scene)
    assert_truthful(scene, {"x": x, "t": x.T, "c": x})
    assert_values_are_slots(scene)
    assert sum(cell.owner == "x" for cell in scene.cells()) <= MOST_CELLS


@settings(max_examples=60)
@given(views(), st.data())
def test_walk_rings_the_element_and_its_slot(x, data):
    element = data.draw(st.integers(1, max(x.size, 1)))
    scene = walk(x, element).scene
    assert_tidy(scene)
    assert_truthful(scene, {"x": x})
    assert_values_are_slots(scene)
    ringed = [cell.slot for cell in scene.cells() if cell.ring]
    assert ringed == ([x.flat[element - 1]] * 2 if x.size else [])


@settings(max_examples=80)
@given(views(), st.data())
def test_slicer_selects_what_numpy_does(x, data):
    index = data.draw(arrays.basic_indices(x.shape, allow_newaxis=True, allow_ellipsis=False))
    parts = index if isinstance(index, tuple) else (index,)
    text, expected = typed_index(parts) or "...", x[(*parts, ...)]
    picture = slicer(x, text)
    assert picture.problem == ""
    assert f"]: shape {expected.shape}" in repr(picture)
    assert_tidy(picture.scene)
    assert_truthful(picture.scene, {"x": x, f"x[{text}]": expected})
    assert_values_are_slots(picture.scene)
    selected = set(expected.flat)
    for cell in picture.scene.cells():
        if cell.fill != "blank" and expected.size <= MOST_CELLS:
            assert cell.slot in selected
        elif cell.fill == "blank" and not cell.owner:
            assert cell.slot not in selected


@settings(max_examples=40)
@given(views())
def test_reshaper_on_numpy(x):
    scene = reshaper(x, "transpose().copy().reshape(1, -1).flatten()" if x.size else "T").scene
    assert_tidy(scene)
    assert_values_are_slots(scene)
    if x.size:
        assert_truthful(scene, {"x.transpose().copy().reshape(1, -1).flatten()": x.T.flatten()})


@pytest.mark.parametrize("widget", [show, walk, slicer, reshaper])
@pytest.mark.parametrize(
    "x",
    [
        np.array([np.nan, np.inf, -np.inf, -0.0, 5e-324, 1.7e308, -1234567.8]),
        np.array([[2**63 - 1, -(2**63)], [99_999_999, 0]]),
        np.array([True, False]),
        np.array([1 + 2j]),
        np.zeros((2,) * 12),
        np.zeros((3, 0, 10**7)),
        np.linspace(-1, 1, 300).reshape(2, 3, 50),
    ],
    ids=["floats", "integers", "bool", "complex", "rank 12", "empty", "wide"],
)
def test_awkward_tensors(widget, x):
    picture = widget(x)
    assert_tidy(picture.scene)
    assert_truthful(picture.scene, {"x": x})


def test_the_checks_can_fail():
    word = (Span("word", "ink"),)
    with pytest.raises(AssertionError, match="lies on"):
        assert_tidy(Scene().add(Label(0, 0, word)).add(Label(9, 9, word)))
    with pytest.raises(AssertionError, match="outside"):
        assert_tidy(Scene().add(Box(-5, 0, 10, 10, "ink")))
    with pytest.raises(AssertionError):
        assert_truthful(show(x=np.arange(3)).scene, {"x": np.ones(3, int)})
