"""from_numpy shares memory; assigning a new array to the old name is what ends the link."""

import numpy as np

import tensorlab as torch

levels = np.array([1.0, 2.0, 3.0])
linked = torch.from_numpy(levels)
levels *= 2
linked[0] = -1
print(linked, levels)
levels = levels * 2
print(linked, levels)
