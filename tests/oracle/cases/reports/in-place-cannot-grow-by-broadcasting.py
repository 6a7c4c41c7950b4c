"""The target of an in-place operation keeps its shape, so only the other operand may broadcast."""

import tensorlab as torch

grey = torch.ones(1, 2, 2)
offsets = torch.tensor([0.0, 1.0, 2.0]).view(3, 1, 1)
print((grey - offsets).shape)
try:
    grey -= offsets
except Exception as error:
    print(type(error).__name__)
colour = grey.repeat(3, 1, 1)
colour -= offsets
print(colour[:, 0, 0], grey.shape)
