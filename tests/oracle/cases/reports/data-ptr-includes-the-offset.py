"""Offsets and strides count elements, and data_ptr already points at the view's first element."""

import tensorlab as torch

base = torch.arange(12, dtype=torch.int16).reshape(3, 4)
corner = base[1:, 2:]
print(corner.stride(), corner.storage_offset(), corner.element_size())
print(corner.data_ptr() - base.data_ptr())
print(corner.untyped_storage().data_ptr() == base.untyped_storage().data_ptr())
print(corner.numpy().strides)
