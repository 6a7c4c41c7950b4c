"""What strider, broadcaster, pixels, operation, graph and plotter have in common."""

import io

import numpy as np
import PIL.Image
import pytest

import tensorlab
from tensorlab import torch7
from tensorlab_widgets import broadcaster, graph, operation, pixels, plotter, slicer, strider
from tests.support.scenes import assert_tidy, words

MAKERS = {
    "strider": lambda x, **options: strider(x, (2, 2), (0, 1), 0, **options),
    "broadcaster": lambda x, **options: broadcaster(x, (2, 1, 1), **options),
    "pixels": lambda x, **options: pixels(x, pixel=(0, 0), **options),
    "operation": lambda x, **options: operation("sum", x, dim=0, **options),
    "graph": lambda x, **options: graph(x * tensorlab.ones(1, requires_grad=True), **options),
    "plotter": lambda x, **options: plotter("exp", **options),
}
SECRETS = {
    "strider": "only 2 slots",
    "broadcaster": "(2, 3, 4)",
    "pixels": "scrambled",
    "operation": "42.",
    "graph": "version 0",
    "plotter": "2.718",
}
WITH_TENSORS = [name for name in MAKERS if name != "plotter"]


@pytest.fixture
def x():
    return tensorlab.arange(10.0, 22).view(3, 4)


def everything_said(picture):
    cells = " ".join(cell.text for cell in picture.scene.cells())
    return f"{picture!r} {words(picture.scene)} {cells}"


@pytest.mark.parametrize("name", MAKERS)
def test_a_quiz_keeps_its_secret_until_revealed(x, name):
    picture = MAKERS[name](x.view(2, 2, 3) if name == "pixels" else x, quiz=True)
    assert_tidy(picture.scene)
    assert SECRETS[name] not in everything_said(picture)
    picture.set("Reveal")
    assert SECRETS[name] in everything_said(picture)


@pytest.mark.parametrize("name", WITH_TENSORS)
def test_a_write_shows_unless_the_picture_is_frozen(x, name):
    live, frozen = MAKERS[name](x), MAKERS[name](x, live=False)
    before = everything_said(frozen)
    x[0, 0] = 99
    assert "A later write changed 1 slot" in repr(live)
    assert {(cell.text, cell.old) for cell in live.scene.cells() if cell.old} == {("99.", "10.")}
    assert everything_said(frozen) == before


@pytest.mark.parametrize("name", WITH_TENSORS)
def test_it_survives_a_change_of_shape(x, name):
    picture = MAKERS[name](x)
    for shape in [(4, 3), (0,), (), (2, 2, 2, 2)]:
        x.resize_(shape).zero_()
        picture.refresh()
        assert_tidy(picture.scene)


@pytest.mark.parametrize("name", [name for name in WITH_TENSORS if name != "graph"])
def test_the_text_is_the_same_for_every_library(pytorch, name):
    array = np.array([[np.nan, -np.inf, 1e38], [0, 1e-40, -1]], dtype=np.float32)
    tensors = array, tensorlab.tensor(array), pytorch.tensor(array, requires_grad=True)
    assert len({repr(MAKERS[name](tensor)) for tensor in tensors}) == 1
    assert_tidy(MAKERS[name](pytorch.empty(2, 3, device="meta")).scene)


@pytest.mark.parametrize("name", MAKERS)
def test_it_is_saved_in_every_format(x, tmp_path, name):
    picture = MAKERS[name](x)
    for suffix, start in [
        ("png", b"\x89PNG"),
        ("svg", b"<?xml"),
        ("pdf", b"%PDF"),
        ("gif", b"GIF"),
    ]:
        picture.savefig(tmp_path / f"a.{suffix}", dpi=48, theme="dark")
        assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)
    picture.save_html(tmp_path / "a.html")
    assert 'class="cell"' in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_result_counts_from_one_if_a_torch7_operand_does(x):
    t = torch7.fromTensorlab(x)
    assert "result[1] = t[1, 1] + t[2, 1] + t[3, 1]" in repr(operation("sum", t, dim=0))
    assert "result[3, 4]" in {cell.name for cell in broadcaster(t, 1).scene.cells()}
    assert "Pixel (1, 1) holds 10., in slot 1." in repr(pixels(t, pixel=(0, 0)))


@pytest.mark.parametrize("name", ["strider", "broadcaster", "pixels", "operation"])
def test_a_number_too_large_for_int64_is_still_a_picture(name):
    assert "1.84e19" in everything_said(MAKERS[name](np.full((3, 4), 2**64 - 1, np.uint64)))


def test_the_gif_of_an_operation_visits_each_element(x):
    gif = io.BytesIO()
    operation("sum", x, dim=0).savefig(gif, format="gif", dpi=48)
    assert PIL.Image.open(gif).n_frames == 4


def test_a_slot_that_numpy_has_worked_out_can_be_read():
    array = np.arange(600).reshape(20, 30)
    picked = slicer(array, "[3, 5]")  # Its strip is folded, around the slots that are picked.
    assert ("A:90", "90") in {(c.key, c.text) for c in picked.scene.cells() if not c.owner}
    pixel = np.unravel_index(62, array.shape)
    assert "Pixel (2, 2) holds 62, in slot 62." in repr(pixels(array, pixel=pixel))
