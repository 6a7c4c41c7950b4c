"""permute and transpose change strides only; the storage keeps its order until contiguous is
called.
"""

import tensorlab as torch

block = torch.arange(12).reshape(2, 2, 3)
moved = block.permute(2, 0, 1)
print(moved.stride(), moved.data_ptr() == block.data_ptr())
print(moved.as_strided((12,), (1,)))
print(moved.contiguous().as_strided((12,), (1,)))
moved[2, 0, 1] = -1
print(block[0, 1])
