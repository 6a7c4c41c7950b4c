"""contiguous copies only a non-contiguous tensor, so it is no substitute for clone."""

import tensorlab as torch

base = torch.arange(6).reshape(3, 2)
print(base.contiguous() is base)
tail = base[1:].contiguous()
print(tail.storage_offset())
tail[0, 0] = -1
column = base[:, 1].contiguous()
column[0] = -2
print(base, column, column.stride())
