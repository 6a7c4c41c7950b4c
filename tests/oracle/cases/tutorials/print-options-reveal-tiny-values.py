"""A tiny value that looks like zero shows up with more precision or in scientific notation."""

import tensorlab as torch

tiny = torch.tensor([[3e-8, 0.0, 0.0], [0.0, 0.0, 0.0]])
print(tiny)
torch.set_printoptions(sci_mode=False)
print(tiny)
torch.set_printoptions(precision=9, sci_mode=False)
print(tiny)
torch.set_printoptions(precision=2, sci_mode=True)
print(tiny)
torch.set_printoptions(profile="default")
print(torch.tensor([94064000000000, 28]))
