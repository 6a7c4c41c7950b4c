"""clone keeps the strides of a dense tensor and packs a sliced or expanded one."""

import tensorlab as torch

base = torch.arange(12).reshape(3, 4)
twin = base.t().clone()
print(twin.stride(), twin.is_contiguous())
print(base.t().clone(memory_format=torch.contiguous_format).stride())
for source in (base[::2], base.t()[::2], base[:, :1].expand(3, 4)):
    print(source.stride(), source.clone().stride())
twin.zero_()
print(base.sum())
