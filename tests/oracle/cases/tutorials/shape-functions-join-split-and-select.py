"""The joining, splitting, selecting and reshaping functions agree with their other forms."""

import tensorlab as torch

grid = torch.tensor([[0, 2, 3], [4, 0, 6]])


def blank():
    return torch.empty(0, dtype=torch.int64)


print(torch.cat([grid, grid]), torch.cat(tensors=[grid, grid], dim=1, out=blank()), sep="\n")
print(torch.split(grid, 1), torch.split(grid, 2, dim=1), grid.split([1, 2], dim=1), sep="\n")
calls = {"index_select": (1, torch.tensor([2, 0])), "masked_select": (grid > 2,), "nonzero": ()}
for name, args in calls.items():
    result, out = getattr(torch, name)(grid, *args), blank()
    print(name, result)
    print(
        torch.equal(getattr(grid, name)(*args), result),
        getattr(torch, name)(grid, *args, out=out) is out,
        torch.equal(out, result),
    )
print(
    torch.index_select(input=grid, dim=0, index=torch.tensor([1])),
    torch.masked_select(input=grid, mask=grid == 4),
)
print(torch.reshape(input=grid, shape=(3, 2)), grid.reshape(-1), grid.view(1, 6), sep="\n")
padded = grid.view(1, 2, 1, 3)
print(
    torch.squeeze(padded).shape,
    torch.squeeze(padded, dim=2).shape,
    padded.squeeze().shape,
    padded.squeeze(0).shape,
)
print(padded.squeeze_() is padded, padded.shape)
padded[0, 0] = 9
print(grid)
