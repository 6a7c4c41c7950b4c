"""Broadcasting lines shapes up from the right, so a column and a vector silently give a matrix."""

import tensorlab as torch

predicted = torch.tensor([[1.0], [2.0], [3.0]])
actual = torch.tensor([1.0, 2.0, 3.0])
print(predicted - actual)
print(((predicted - actual) ** 2).mean(), ((predicted.squeeze(1) - actual) ** 2).mean())
table = torch.ones(3, 2)
try:
    table / table.sum(dim=1)
except Exception as error:
    print(type(error).__name__)
print((table / table.sum(dim=1, keepdim=True)).shape)
