"""manual_seed restarts one sequence that every draw advances; another Generator leaves it alone."""

import tensorlab as torch

torch.manual_seed(11)
first, second = torch.rand(3), torch.rand(3)
print(first, second)
torch.manual_seed(11)
print(torch.equal(torch.rand(3), first))
own = torch.Generator().manual_seed(11)
print(torch.equal(torch.rand(3, generator=own), first))
print(torch.equal(torch.rand(3), second))
