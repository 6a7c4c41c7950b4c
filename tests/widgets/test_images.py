"""A deep grey file keeps its brightness: white is what its format says, not its brightest pixel."""

import io

import numpy as np
import PIL.Image
import pytest

from tensorlab_widgets import read_image

DIM = np.array([[0, 1, 50], [100, 120, 127]])


def saved(array, kind, **options):
    file = io.BytesIO()
    PIL.Image.fromarray(array).save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("white", [255, 1023, 4095, 65535])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("as_text", [False, True])
def test_pgm_and_ppm(white, channels, as_text):
    values = np.rint(DIM * white / 255).repeat(channels).astype(">u2" if white > 255 else "u1")
    body = " ".join(map(str, values)).encode() if as_text else values.tobytes()
    file = f"P{2 + (channels == 3) + 3 * (not as_text)}\n3 2\n{white}\n".encode() + body
    for source in (file, PIL.Image.open(io.BytesIO(file))):
        assert np.array_equal(read_image(source), np.dstack([DIM] * 3))


@pytest.mark.parametrize(
    ("kind", "dtype"), [("png", "<u2"), ("tiff", "<u2"), ("tiff", ">u2"), ("ppm", "<u2")]
)
def test_sixteen_bits_however_dark(kind, dtype):
    assert np.array_equal(read_image(saved((DIM * 257).astype(dtype), kind))[..., 0], DIM)
    assert read_image(saved(DIM.astype(dtype), kind)).max() == 0


def test_a_transparent_deep_grey_is_white():
    file = saved((DIM * 257).astype(np.uint16), "png", transparency=50 * 257)
    assert read_image(file)[0, :, 0].tolist() == [0, 1, 255]


def test_a_ppm_that_is_cut_short_is_damaged():
    with pytest.raises(ValueError, match="damaged"):
        read_image(b"P6\n3 2\n255\n" + bytes(17))
