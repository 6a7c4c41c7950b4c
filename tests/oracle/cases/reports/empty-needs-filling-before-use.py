"""empty reserves room for every element but promises no values until they are written."""

import tensorlab as torch

room = torch.empty(2, 3)
print(room.shape, room.numel(), room.dtype, room.untyped_storage().nbytes())
print(room.fill_(1.5))
print(torch.empty(0), torch.empty(0, 3), torch.empty(()).numel())
print(torch.empty(2, dtype=torch.int16).zero_())
