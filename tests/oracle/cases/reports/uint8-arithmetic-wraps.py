"""Elementwise uint8 arithmetic wraps around at 256, while sums are widened to int64."""

import tensorlab as torch

bright = torch.tensor([250, 10], dtype=torch.uint8)
dark = torch.tensor([20, 30], dtype=torch.uint8)
print(bright + dark, bright - dark, bright * 2)
print((bright + dark) / 2, (bright.int() + dark) / 2)
print(bright.sum(), bright.sum().dtype, bright.cumsum(0))
print(bright.sum(dtype=torch.uint8))
