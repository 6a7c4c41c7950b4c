"""flatten returns the tensor itself, a view or a copy, whichever is cheapest."""

import tensorlab as torch

line = torch.arange(4)
print(line.flatten() is line)
square = torch.arange(4).reshape(2, 2)
square.flatten()[1] = 10
print(square)
square.t().flatten()[1] = 20
print(square)
print(torch.zeros(2, 3, 4).flatten(1).shape, torch.tensor(5).flatten().shape)
