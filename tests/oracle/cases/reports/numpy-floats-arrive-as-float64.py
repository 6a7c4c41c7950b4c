"""NumPy floats stay float64, which addition promotes to but a matrix product refuses to mix."""

import numpy as np

import tensorlab as torch

features = torch.from_numpy(np.array([[1.0, 2.0]]))
weights = torch.tensor([[0.5], [0.25]])
print(features.dtype, weights.dtype, (features + weights).dtype)
try:
    features @ weights
except Exception as error:
    print(type(error).__name__)
print(features.float() @ weights)
print(features @ weights.double())
