"""to and float return the same tensor when nothing changes, and never convert in place."""

import tensorlab as torch

values = torch.tensor([1.5, 2.5])
print(values.to(torch.float32) is values, values.float() is values, values.to("cpu") is values)
print(values.to(torch.float32, copy=True) is values)
values.to(torch.float64)
print(values.dtype)
values.double().zero_()
print(values)
values.float().zero_()
print(values)
