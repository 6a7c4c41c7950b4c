"""Comparisons give bool tensors, which are inverted with ~ and cannot be subtracted."""

import tensorlab as torch

padding = torch.tensor([5, 0, 8, 0]) == 0
print(padding, padding.dtype)
try:
    1 - padding
except Exception as error:
    print(type(error).__name__)
print(~padding, 1 - padding.long())
print(padding.sum(), padding * 2.5, padding + padding)
print(~padding.to(torch.uint8))
