"""norm gives the Frobenius norm by default, and other orders or one dimension on request."""

import tensorlab as torch

grid = torch.tensor([[3.0, -4.0], [12.0, 0.0]])
print(torch.norm(grid), torch.norm(grid, p="fro", dim=None), grid.norm())
print(torch.norm(grid, p=1), grid.norm(p=float("inf")), torch.norm(grid[0], p=2))
print(torch.norm(grid, dim=1), grid.norm(p=1, dim=0))
out = torch.empty(2)
print(torch.norm(grid, p=2, dim=1, out=out) is out, out)
