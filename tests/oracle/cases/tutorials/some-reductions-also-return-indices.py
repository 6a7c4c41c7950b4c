"""max, min, median and mode return values with indices along a dimension, and unique returns sorted
distinct items.
"""

import tensorlab as torch

grid = torch.tensor([[1, 9, 3], [4, 2, 8]])
votes = torch.tensor([[7, 2, 7], [5, 5, 1], [7, 2, 7]])
for name, source in (("max", grid), ("min", grid), ("median", grid), ("mode", votes)):
    for dim in (0, 1):
        pair = getattr(torch, name)(source, dim=dim)
        print(name, dim, pair.values, source.gather(dim, pair.indices.unsqueeze(dim)).flatten())
        values, indices = torch.empty(0, dtype=torch.int64), torch.empty(0, dtype=torch.int64)
        getattr(torch, name)(source, dim, out=(values, indices))
        method = getattr(source, name)(dim)
        print(torch.equal(values, method.values), torch.equal(indices, method.indices))
print(torch.max(grid, 1), torch.min(grid, 0), torch.median(grid, 1), sep="\n")
print(torch.mode(votes).values, votes.mode(dim=-1).values)
print(torch.unique(votes), votes.unique(dim=None))
print(torch.unique(votes, dim=0), votes.unique(dim=1), sep="\n")
