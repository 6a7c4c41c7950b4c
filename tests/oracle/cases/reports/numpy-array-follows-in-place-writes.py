"""numpy() shares memory with the tensor, so augmented assignment shows through and rebinding does
not.
"""

import tensorlab as torch

counts = torch.zeros(2, 3, dtype=torch.int32)
window = counts.t().numpy()
snapshot = counts.numpy().copy()
counts += 4
print(window.tolist(), window.strides, window.dtype)
counts = counts + 4
print(window.tolist(), snapshot.tolist(), counts.tolist())
