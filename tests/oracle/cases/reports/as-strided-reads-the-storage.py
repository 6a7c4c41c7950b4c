"""as_strided addresses the underlying storage, so it can reach elements outside the slice it is
called on.
"""

import tensorlab as torch

base = torch.arange(10, 18)
middle = base[3:5]
print(middle.as_strided((4,), (1,)))
print(middle.as_strided((2,), (1,), 0))
print(base[::2].as_strided((3,), (1,)))
try:
    middle.as_strided((6,), (1,))
except Exception as error:
    print(type(error).__name__)
try:
    base.as_strided((2,), (-1,), 4)
except Exception as error:
    print(type(error).__name__)
