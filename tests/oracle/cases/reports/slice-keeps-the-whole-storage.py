"""A small slice still points into the full storage; only a clone lets the rest go."""

import tensorlab as torch

big = torch.arange(1000, dtype=torch.int32)
piece = big[500:503]
print(piece, piece.storage_offset(), piece.untyped_storage().nbytes())
small = piece.clone()
print(small.storage_offset(), small.untyped_storage().nbytes())
piece.zero_()
print(big[499:504], small)
