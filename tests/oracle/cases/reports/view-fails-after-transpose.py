"""A transposed matrix cannot be viewed as flat; reshape and contiguous get there by copying."""

import tensorlab as torch

grid = torch.arange(6).reshape(2, 3)
turned = grid.t()
print(turned.shape, turned.stride(), turned.is_contiguous())
try:
    turned.view(6)
except Exception as error:
    print(type(error).__name__)
print(turned.reshape(6))
packed = turned.contiguous()
print(packed.stride(), packed.view(6))
packed[0, 0] = 50
print(grid[0, 0])
