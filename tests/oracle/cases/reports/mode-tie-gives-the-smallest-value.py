"""On the CPU, mode works along the last dimension and settles a tie with the smallest value."""

import tensorlab as torch

ballots = torch.tensor([[9, 9, 4, 4], [7, 5, 7, 6]])
values, indices = ballots.mode()
print(values)
print(ballots.gather(1, indices[:, None]).flatten())
print(ballots.flatten().mode().values)
