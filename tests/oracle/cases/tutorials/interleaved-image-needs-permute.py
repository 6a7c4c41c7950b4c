"""Interleaved pixels must be read as height-width-channel and permuted to get colour planes."""

import numpy as np

import tensorlab as torch

plane = np.arange(1, 26, dtype=np.uint8).reshape(5, 5)
picture = np.stack([plane, plane, plane], axis=2)
raw = torch.from_numpy(picture).view(-1)
print(raw[:9])
print(raw.view(3, 5, 5))
hwc = raw.view(5, 5, 3)
print(hwc)
chw = hwc.permute(2, 0, 1)
print(chw)
print(hwc.stride(), chw.stride(), chw.is_contiguous(), chw.contiguous().stride())
