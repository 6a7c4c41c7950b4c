"""One very small or large element puts the whole tensor in scientific notation, and long tensors
are summarised.
"""

import tensorlab as torch

print(torch.tensor([0.5, 20.0]), torch.tensor([0.5, 2000.0]), torch.tensor([0.00005]))
torch.set_printoptions(sci_mode=False)
print(torch.tensor([0.5, 2000.0]), torch.tensor([0.00002]))
torch.set_printoptions(profile="default")
print(torch.arange(1001))
torch.set_printoptions(threshold=6, edgeitems=2)
print(torch.arange(25).reshape(5, 5))
torch.set_printoptions(profile="default")
