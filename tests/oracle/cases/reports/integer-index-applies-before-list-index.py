"""An integer index is applied first, so it does not move a list's dimension to the front as it does
in NumPy.
"""

import tensorlab as torch

block = torch.arange(24).reshape(2, 3, 4)
print(block[1, :, [0, 2]].shape, block.numpy()[1, :, [0, 2]].shape)
print(block[1, :, [0, 2]])
print(block[[1, 1], :, [0, 2]])
print(block[:, [0, 2], [1, 3]])
