"""Each move reads the slots that numpy's own views read, and `view` fails only when it must."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tensorlab as torch
from tensorlab.core.errors import uneven_hops
from tensorlab.core.geometry import Geometry


@st.composite
def geometries(draw, least_dims=1):
    shape = tuple(draw(st.lists(st.integers(1, 4), min_size=least_dims, max_size=4)))
    if draw(st.booleans()):
        return Geometry.contiguous(shape).permute(draw(st.permutations(range(len(shape)))))
    strides = tuple(draw(st.integers(0, 12)) for _ in shape)
    return Geometry(shape, strides, draw(st.integers(0, 5)))


def slots(geometry):
    return np.array(list(geometry.slots()), dtype=int).reshape(geometry.shape)


def dims(geometry):
    return st.integers(0, len(geometry.shape) - 1)


@given(geometries(), st.data())
def test_select_and_slice(geometry, data):
    dim = data.draw(dims(geometry))
    index = data.draw(st.integers(-geometry.shape[dim], geometry.shape[dim] - 1))
    assert np.array_equal(slots(geometry.select(dim, index)), slots(geometry).take(index, dim))

    start, stop = (data.draw(st.none() | st.integers(-6, 6)) for _ in range(2))
    step = data.draw(st.integers(1, 3))
    wanted = slots(geometry)[(*[slice(None)] * dim, slice(start, stop, step))]
    assert np.array_equal(slots(geometry.slice(dim, start, stop, step)), wanted)


@given(geometries(least_dims=2), st.data())
def test_permute_and_diagonal(geometry, data):
    order = data.draw(st.permutations(range(len(geometry.shape))))
    assert np.array_equal(slots(geometry.permute(order)), slots(geometry).transpose(order))

    above = data.draw(st.integers(-4, 4))
    wanted = slots(geometry).diagonal(above, *order[:2])
    assert np.array_equal(slots(geometry.diagonal(above, *order[:2])), wanted)


@given(geometries(), st.data())
def test_expand_and_unfold(geometry, data):
    shape = (2, *(3 if size == 1 else size for size in geometry.shape))
    assert np.array_equal(slots(geometry.expand(shape)), np.broadcast_to(slots(geometry), shape))

    dim = data.draw(dims(geometry))
    size = data.draw(st.integers(1, geometry.shape[dim]))
    windows = np.lib.stride_tricks.sliding_window_view(slots(geometry), size, dim)
    assert np.array_equal(slots(geometry.unfold(dim, size, 1)), windows)


@given(geometries())
def test_contiguous_means_neighbouring_slots(geometry):
    neighbours = list(range(geometry.offset, geometry.offset + geometry.numel))
    assert geometry.is_contiguous() == (list(geometry.slots()) == neighbours)


@given(geometries(), st.data())
def test_view_exists_exactly_when_hops_are_even(geometry, data):
    shape = []
    while (left := geometry.numel // math.prod(shape)) > 1:
        shape.append(data.draw(st.sampled_from([n for n in range(2, left + 1) if left % n == 0])))
    wanted = slots(geometry).reshape(shape)
    hops = [set(np.diff(wanted, axis=dim).flat) for dim in range(len(shape))]

    viewed = geometry.try_view(tuple(shape))
    assert (viewed is not None) == all(len(lengths) == 1 for lengths in hops)
    if viewed is None:
        witness = uneven_hops(geometry, tuple(shape))
        assert 1 < len(set(witness.hops)) <= len(set(witness.hops) & hops[witness.dim])
    else:
        assert np.array_equal(slots(viewed), wanted)


@given(geometries(least_dims=0), st.integers(1, 60))
def test_no_geometry_reaches_outside_its_storage(geometry, size):
    storage = torch.arange(size)
    if slots(geometry).max() < size:
        assert storage.as_strided(*geometry).tolist() == slots(geometry).tolist()
    else:
        with pytest.raises(RuntimeError, match="out of bounds for storage"):
            storage.as_strided(*geometry)


@pytest.mark.parametrize("geometry", [((2,), (-1,), 1), ((2,), (1,), -1), ((3,), (2**62,), 0)])
def test_wild_geometries_are_refused(geometry):
    with pytest.raises(RuntimeError):
        torch.arange(4).as_strided(*geometry)


def test_a_view_follows_its_storage_as_it_grows_and_shrinks():
    x = torch.arange(4)
    tail = x[2:]
    assert tail.tolist() == [2, 3]
    x.resize_(100)[2] = 7
    assert tail.tolist() == [7, 3]
    x.untyped_storage().resize_(8)
    with pytest.raises(RuntimeError, match="out of bounds for storage"):
        tail.fill_(1)
