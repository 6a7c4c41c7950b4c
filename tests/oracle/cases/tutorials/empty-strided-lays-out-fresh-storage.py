"""empty_strided chooses the strides of new storage, while as_strided lays strides over existing
storage.
"""

import tensorlab as torch

columns = torch.empty_strided((2, 3), (1, 2))
print(columns.stride(), columns.size(), columns.is_contiguous())
columns.copy_(torch.tensor([[1, 2, 3], [4, 5, 6]]))
print(columns, columns.as_strided((6,), (1,)))
spelled = torch.empty_strided(
    size=[2, 3],
    stride=[8, 2],
    dtype=torch.int16,
    layout=torch.strided,
    device="cpu",
    requires_grad=False,
    pin_memory=False,
)
print(spelled.dtype, spelled.stride(), spelled.untyped_storage().nbytes())
print(torch.empty((2, 3)).as_strided((2, 3), (1, 2)).stride())
base = torch.arange(4)
overlapping = torch.as_strided(base, (2, 3), (1, 1))
separate = overlapping.clone()
base[1] = 50
separate[0, 2] = -1
print(overlapping)
print(separate)
