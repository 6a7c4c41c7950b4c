"""max returns one tensor without a dim and a pair of values and indices with one."""

import tensorlab as torch

scores = torch.tensor([[2, 9, 9], [7, 1, 3]])
print(scores.max(), scores.argmax())
best = scores.max(dim=1)
print(best)
print(best.values, best[1], isinstance(best, tuple))
try:
    print(best.shape)
except Exception as error:
    print(type(error).__name__)
try:
    scores.max(dim=(0, 1))
except Exception as error:
    print(type(error).__name__)
print(scores.amax(dim=1), scores.amax(dim=(0, 1)))
print(torch.max(scores, torch.tensor(5)))
