"""Two index tensors are paired element by element; a block needs them to broadcast against each
other.
"""

import tensorlab as torch

grid = torch.arange(12).reshape(3, 4)
rows = torch.tensor([0, 2])
cols = torch.tensor([1, 3])
print(grid[rows, cols])
print(grid[rows[:, None], cols])
grid[rows[:, None], cols] = -1
print(grid)
try:
    grid[[0, 1], [0, 1, 2]]
except Exception as error:
    print(type(error).__name__)
