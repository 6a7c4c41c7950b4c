"""Printing rounds to four decimals but keeps the value; item and set_printoptions show more."""

import tensorlab as torch

nearly = torch.tensor(1.00001)
print(nearly, nearly == 1, nearly.item())
print(torch.tensor(0.1).item(), f"{nearly:.6f}")
torch.set_printoptions(precision=7)
print(nearly)
torch.set_printoptions(profile="default")
print(nearly)
