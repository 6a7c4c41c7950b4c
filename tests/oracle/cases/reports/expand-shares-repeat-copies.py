"""expand uses a zero stride over the same storage, while repeat allocates new elements."""

import tensorlab as torch

row = torch.tensor([1, 2, 3])
wide = row.expand(2, -1)
tiled = row.repeat(2, 1)
print(wide.stride(), wide.untyped_storage().nbytes())
print(tiled.stride(), tiled.untyped_storage().nbytes())
row[0] = 9
print(wide)
print(tiled)
try:
    row.expand(6)
except Exception as error:
    print(type(error).__name__)
