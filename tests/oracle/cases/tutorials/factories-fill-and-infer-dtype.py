"""Constant and random factories fill a shape, and full and full_like decide the dtype in different
ways.
"""

import tensorlab as torch

blank = torch.zeros(3, 5)
print(blank.size(), blank.type(), blank.dtype)
print(blank, torch.zeros(5, 7), torch.ones(3, 4), torch.eye(5), sep="\n")
tens = torch.full((3, 4), 10)
print(tens, tens.dtype)
print(torch.full_like(tens, 2), torch.full_like(tens, 2.5), sep="\n")
print(torch.full_like(tens.to(torch.float), 2.5), tens.type(torch.float32).dtype)
line = torch.tensor([1, 2, 3, 4, 5, 6, 7, 8])
print(line, line.shape, line.unsqueeze(1).shape)
torch.manual_seed(0)
print(torch.rand(3, 4))
print(torch.randn(5, 6))
print(torch.randint(0, 10, (5, 5)))
