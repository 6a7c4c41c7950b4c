"""reshape shares storage when the strides allow it and silently copies when they do not."""

import tensorlab as torch

base = torch.zeros(2, 3, dtype=torch.int64)
shared = base.reshape(3, 2)
shared[2, 0] = 7
print(base, shared.data_ptr() == base.data_ptr())
copied = base.t().reshape(6)
copied[0] = 9
print(base, copied.data_ptr() == base.data_ptr())
print(copied)
