"""transpose swaps two dimensions, while a full reordering needs permute with every dimension named
once.
"""

import tensorlab as torch

batch = torch.zeros(2, 3, 4)
print(batch.transpose(0, 2).shape, batch.transpose(2, 0).stride())
print(batch.permute(1, 2, 0).shape, batch.movedim(0, -1).shape)
try:
    batch.transpose(1, 2, 0)
except Exception as error:
    print(type(error).__name__)
try:
    batch.permute(1, 0)
except Exception as error:
    print(type(error).__name__)
try:
    batch.permute(0, 0, 1)
except Exception as error:
    print(type(error).__name__)
try:
    batch.t()
except Exception as error:
    print(type(error).__name__)
