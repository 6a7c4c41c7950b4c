"""Copying between partly overlapping contiguous slices raises; cloning the source makes it work."""

import tensorlab as torch

queue = torch.arange(5)
try:
    queue[:4] = queue[1:]
except Exception as error:
    print(type(error).__name__)
try:
    queue[1:].add_(queue[:4])
except Exception as error:
    print(type(error).__name__)
print(queue)
queue[:4] = queue[1:].clone()
print(queue)
queue[:2] = queue[2:4]
print(queue)
print(queue.add_(queue))
