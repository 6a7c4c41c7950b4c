"""flip, rot90 and roll return rearranged copies, flatten lists the elements, and tensordot
contracts dimensions.
"""

import tensorlab as torch

grid = torch.arange(6).reshape(2, 3)
print(torch.flatten(grid), grid.t().flatten())
print(torch.flip(grid, dims=[0]), grid.flip((0, 1)), sep="\n")
print(torch.rot90(grid, k=1, dims=[0, 1]), grid.rot90(2, (0, 1)), grid.rot90(-1), sep="\n")
print(torch.roll(grid, shifts=1, dims=1), grid.roll((1, -1), (0, 1)), grid.roll(1), sep="\n")
for moved in (grid.flip(0), grid.rot90(), grid.roll(1)):
    moved.zero_()
print(grid.sum())
block = torch.arange(12).reshape(2, 3, 2)
print(torch.tensordot(grid, block), torch.tensordot(a=grid, b=grid, dims=2))
print(
    torch.tensordot(grid, grid.t(), dims=1), torch.tensordot(grid, grid, dims=([0], [0])), sep="\n"
)
out = torch.empty(2, dtype=torch.int64)
torch.tensordot(grid, block, dims=2, out=out)
print(out)
