"""view needs compatible strides, which is a weaker condition than being contiguous."""

import tensorlab as torch

base = torch.arange(24).reshape(4, 6)
evens = base[:, ::2]
print(evens.is_contiguous(), evens.stride(), evens.view(12).stride())
left = base[:, :4]
print(left.is_contiguous(), left.view(2, 2, 2, 2).stride())
try:
    left.view(16)
except Exception as error:
    print(type(error).__name__)
evens.view(12)[4] = -1
print(base)
