"""cat needs every dimension except the joined one to match."""

import tensorlab as torch

torch.manual_seed(0)
block, column, row = torch.rand(2, 3), torch.rand(2, 1), torch.rand(1, 3)
print(block, column, row, sep="\n")
print(torch.cat((block, column), 1))
print(torch.cat((block, row), 0))
try:
    torch.cat((block, column), 0)
except Exception as error:
    print(type(error).__name__)
try:
    torch.cat((block, row), 1)
except Exception as error:
    print(type(error).__name__)
print(torch.cat([torch.tensor([1, 1, 1]), torch.tensor([2, 2, 2])]))
print(torch.cat([torch.tensor([[1, 1], [2, 2]]), torch.tensor([[3, 3], [4, 4]])], dim=1))
