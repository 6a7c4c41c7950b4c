"""Assigning through a mask and then an index writes to a temporary copy; the other order works."""

import tensorlab as torch

table = torch.zeros(3, 2, dtype=torch.int64)
chosen = torch.tensor([True, False, True])
table[chosen][:, 1] = 5
print(table.tolist())
table[:, 1][chosen] = 6
print(table.tolist())
table[chosen, 0] = 7
print(table.tolist())
