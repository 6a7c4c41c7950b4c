"""`plot`, `histogram` and `imshow` draw the numbers that they are given, where the axes say."""

import numpy as np
import pytest

import tensorlab
from tensorlab import torch7
from tensorlab_widgets import histogram, imshow, plot, read_image
from tensorlab_widgets.scene.marks import Box, Image, Polyline
from tests.support.scenes import assert_tidy, words


def marks(picture, kind):
    return [mark for mark in picture.scene.marks() if isinstance(mark, kind)]


def filled(picture, colour="dim1"):
    return [box for box in marks(picture, Box) if box.fill == colour]


def tick(picture, text):
    [label] = [label for label in picture.scene.labels() if label.text == text]
    return label.x + label.width / 2, label.y + label.height / 2


@pytest.mark.parametrize(("log", "ys"), [(False, (100, 200, 500)), (True, (100, 1000, 100_000))])
def test_a_point_lies_where_the_ticks_say(log, ys):
    xs = (1, 2, 4)
    picture = plot(xs, ys, points={"same": (xs, ys)}, log=log)
    ticks = [
        (tick(picture, str(x))[0], tick(picture, str(y))[1]) for x, y in zip(xs, ys, strict=True)
    ]
    [line] = marks(picture, Polyline)
    dots = [(dot.x + dot.width / 2, dot.y + dot.height / 2) for dot in filled(picture, "dim0")]
    assert np.allclose(line.points + np.array([line.x, line.y]), ticks)
    assert np.allclose(dots, ticks)


def test_losses_that_need_gradients_are_plotted_and_copied():
    w = tensorlab.ones(3, requires_grad=True)
    losses = [w.sum() / step for step in (1, 2, 3)]
    picture = plot(losses, ylabel="loss")
    losses.clear()
    assert repr(picture) == "loss: 3 points, from (0., 3.) to (2., 1.)"


def test_a_long_curve_is_thinned_but_keeps_its_one_spike():
    ys = np.zeros(100_000)
    ys[54_321] = 1
    [line] = marks(plot(ys), Polyline)
    assert len(line.points) < 2000
    assert line.height > 200


def test_what_is_not_drawn_is_counted():
    picture = plot([1, 2, np.nan, 3, 4, np.inf, 0])
    assert len(marks(picture, Polyline)) == 2
    assert len(filled(picture)) == 1
    assert "NaN or infinite: 2." in words(picture.scene)
    assert "not above 0: 3." in repr(plot([1, 2, np.nan, -3, 0], log=True))


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(
    "values",
    [[], [0], [5, 5], [np.nan], [1e-320, 2e-320], [1e-30, 1e38], [1e9, 1e9 + 1], [-1e308, 1e308]],
)
def test_any_numbers_are_tidy(values, log):
    for picture in (plot(values, log=log), plot(values, values), histogram(values)):
        assert_tidy(picture.scene)
        assert_tidy(picture.fitted(320)[0])


def test_bars_are_as_high_as_their_counts():
    dice = filled(histogram(tensorlab.tensor([1, 2, 2, 4, 4, 4, 4])))
    assert [bar.height / dice[0].height for bar in dice] == pytest.approx([1, 2, 4])
    values = np.random.default_rng(0).normal(size=500)
    heights = np.array([bar.height for bar in filled(histogram(values, bins=7))])
    assert heights / heights.sum() == pytest.approx(np.histogram(values, 7)[0] / 500)


def test_images_have_their_own_pixels():
    photo = tensorlab.from_numpy(read_image())
    picture = imshow(photo, {"as floats": photo / 255}, red=photo[..., 0], between=None)
    whole, floats, red = (image.pixels for image in marks(picture, Image))
    assert np.array_equal(whole, read_image())
    assert np.array_equal(floats, read_image())
    assert (red.min(), red.max()) == (0, 255)
    assert repr(picture).startswith("photo: shape (48, 64, 3)")
    [unstretched] = marks(imshow(photo[..., 0], between=(0, 255)), Image)
    assert np.array_equal(unstretched.pixels[..., 2], read_image()[..., 0])
    assert "not between 0 and 1" in words(imshow(photo.float()).scene)


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        (lambda: plot(), "nothing to draw"),
        (lambda: plot([1, 2], [1, 2, 3]), "lengths are 2 and 3"),
        (lambda: plot(np.ones((2, 3))), r"not shape \(2, 3\)"),
        (lambda: plot(["a"]), "Only real numbers"),
        (lambda: plot(points=([1], [2])), "points is a dict"),
        (lambda: histogram([1], bins=0), "from 1 to 200"),
        (lambda: imshow(np.ones((3, 8, 8))), "permute"),
        (lambda: imshow(np.ones((2, 2)), between=(1, 1)), "smaller first"),
    ],
)
def test_a_mistake_is_named(mistake, says):
    with pytest.raises((TypeError, ValueError), match=says):
        mistake()


def test_a_quiz_hides_the_data():
    for draw, kind in ((plot, Polyline), (histogram, Box), (imshow, Image)):
        picture = draw([[1, 2, 7]], quiz=True)
        assert "7" not in repr(picture)
        hidden = len(marks(picture, kind))
        picture.set("Reveal")
        assert len(marks(picture, kind)) > hidden


def test_a_torch7_tensor_is_an_image_too():
    ramp = torch7.fromTensorlab(tensorlab.tensor([[0.0, 1, 5]]))
    [image] = marks(imshow(ramp), Image)
    assert image.pixels[..., 0].tolist() == [[0, 51, 255]]


def test_a_long_list_is_sampled_as_an_array_is():
    rows = np.arange(1600).reshape(2, 800)
    of_list, of_array = marks(imshow(rows.tolist(), rows), Image)
    assert of_list.pixels.shape == (1, 400, 3)
    assert np.array_equal(of_list.pixels, of_array.pixels)
