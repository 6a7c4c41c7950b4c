"""A reversed NumPy view has a negative stride and must be copied before it can become a tensor."""

import numpy as np

import tensorlab as torch

bgr = np.arange(6, dtype=np.uint8).reshape(2, 3)
rgb = bgr[:, ::-1]
print(rgb.strides)
try:
    torch.from_numpy(rgb)
except Exception as error:
    print(type(error).__name__)
try:
    torch.tensor(rgb)
except Exception as error:
    print(type(error).__name__)
print(torch.from_numpy(rgb.copy()))
print(torch.from_numpy(bgr.T).stride(), torch.from_numpy(bgr[:, ::2]).stride())
