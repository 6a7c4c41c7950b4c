"""stack needs equal shapes and adds a dimension, while cat extends an existing one and refuses
scalars.
"""

import tensorlab as torch

top, bottom = torch.zeros(1, 3), torch.ones(2, 3)
print(torch.cat([top, bottom]).shape, torch.stack([bottom, bottom], dim=2).shape)
try:
    torch.stack([top, bottom])
except Exception as error:
    print(type(error).__name__)
try:
    torch.cat([top, bottom], dim=1)
except Exception as error:
    print(type(error).__name__)
totals = [top.sum(), bottom.sum()]
try:
    torch.cat(totals)
except Exception as error:
    print(type(error).__name__)
print(torch.stack(totals))
print(torch.cat([torch.tensor([1]), torch.tensor([2.5])]))
