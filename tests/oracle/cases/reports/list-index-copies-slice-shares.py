"""Reading with a list of indices copies, while a slice of the same elements is a view."""

import tensorlab as torch

cells = torch.zeros(5, dtype=torch.int64)
cells[[0, 2]].fill_(1)
print(cells)
cells[0:3:2].fill_(2)
print(cells)
cells[[0, 2]] += 1
print(cells)
cells[torch.tensor(4)].fill_(9)
cells[torch.tensor([3])].fill_(9)
print(cells)
