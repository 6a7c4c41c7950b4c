"""In-place changes cross between a tensor and its NumPy array in both directions, but new results
do not.
"""

import numpy as np

import tensorlab as torch

ones = torch.ones(5)
mirror = ones.numpy()
print(f"{ones} {mirror}")
ones.add_(1)
print(f"{ones} {mirror}")
print(f"{ones + 5} {mirror}")
source = np.ones(5)
linked = torch.from_numpy(source)
np.add(source, 1, out=source)
print(f"{linked} {source}")
