"""The _like functions keep the order of the strides but close the gaps of a slice."""

import tensorlab as torch

base = torch.zeros(4, 6)
for source in (base.t(), base[:, ::2], base.t()[::3], base[0].expand(2, 6)):
    print(source.stride(), torch.empty_like(source).stride(), torch.ones_like(source).stride())
print(torch.empty_like(base.t(), memory_format=torch.contiguous_format).stride())
