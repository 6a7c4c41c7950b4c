"""Integers, ellipses and slices select views with their own strides and offset, and can be assigned
to.
"""

import tensorlab as torch


def show(view):
    print(view, tuple(view.shape), view.stride(), view.storage_offset())


cube = torch.linspace(1, 75, 75).reshape(3, 5, 5)
show(cube)
for view in (cube[..., 2], cube[..., 2, 3], cube[2, ...], cube[2, ..., 3], cube[1, 2, 3]):
    show(view)
show(torch.linspace(1, 25, 25).reshape(5, 5)[1, 2])
show(torch.linspace(1, 27, 27).reshape(3, 3, 3)[1, 2])
for part in (slice(1, None), slice(1, None, 2), slice(None, 2)):
    show(cube[..., part])
small = torch.linspace(1, 4, 4).reshape(2, 2)
for place, value in (((1, 1), 100), ((0, 0), 101), ((1, 0), 102)):
    small[place] = value
    print(small)
print(small.index_put_((torch.tensor(0), torch.tensor(1)), torch.tensor(103.0)))
square = torch.linspace(1, 9, 9).reshape(3, 3)
square[..., 1] = 100
print(square)
