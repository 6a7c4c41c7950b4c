"""Counting repeated indices takes index_put_ with accumulate, index_add_ or bincount."""

import tensorlab as torch

votes = torch.tensor([2, 0, 2, 2, 0])
one_each = torch.ones(5, dtype=torch.int64)
print(torch.zeros(3, dtype=torch.int64).index_put_((votes,), one_each, accumulate=True))
print(torch.zeros(3, dtype=torch.int64).index_add_(0, votes, one_each))
print(torch.bincount(votes))
