"""A full reduction is zero-dimensional and cannot be indexed; item reads any one-element tensor."""

import tensorlab as torch

values = torch.tensor([2, 5])
total = values.sum()
print(total.shape, total.item(), torch.tensor([[1.5]]).item(), values.tolist())
try:
    total[0]
except Exception as error:
    print(type(error).__name__)
try:
    len(total)
except Exception as error:
    print(type(error).__name__)
try:
    values.item()
except Exception as error:
    print(type(error).__name__)
try:
    bool(values > 3)
except Exception as error:
    print(type(error).__name__)
