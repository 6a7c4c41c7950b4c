"""detach cuts the graph but shares the storage, while clone copies the storage but stays in the
graph.
"""

import tensorlab as torch

start = torch.tensor([1.0, 2.0], requires_grad=True)
tripled = start * 3
loose, twin = tripled.detach(), tripled.clone()
print(loose.requires_grad, twin.requires_grad)
energy = (tripled * tripled).sum()
loose[0] = 0
print(tripled, twin.tolist())
try:
    energy.backward()
except Exception as error:
    print(type(error).__name__)
twin.sum().backward()
print(start.grad)
