"""Reductions run over everything or along one dimension, as functions, as methods and with out=."""

import tensorlab as torch

grid = torch.tensor([[1.0, 5.0, 3.0], [4.0, 2.0, 8.0]])
for name in ["argmax", "argmin", "mean", "median", "prod", "std", "sum", "var", "max", "min"]:
    print(name, getattr(torch, name)(grid), getattr(grid, name)())
for name in [
    "argmax",
    "argmin",
    "cumprod",
    "cumsum",
    "logsumexp",
    "mean",
    "prod",
    "std",
    "sum",
    "var",
]:
    for dim in (0, 1):
        result = getattr(torch, name)(grid, dim=dim)
        out = torch.empty(0, dtype=result.dtype)
        returned = getattr(torch, name)(grid, dim, out=out) is out
        print(
            name,
            dim,
            result,
            returned,
            torch.equal(out, result),
            torch.equal(getattr(grid, name)(dim), result),
        )
print(torch.sum(grid, dim=None), torch.std(grid, dim=None), torch.var(grid, dim=None))
for name in ("cumsum_", "cumprod_"):
    target = grid.clone()
    print(name, getattr(target, name)(1) is target, target.tolist())
print(torch.dist(grid, grid + 2), grid.dist(grid + 2), torch.dist(input=grid, other=grid + 2, p=1))
