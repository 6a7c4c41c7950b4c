"""A tensor made over someone else's memory shares it until it is cloned."""

import array

import numpy as np

import tensorlab as torch

whole = array.array("i", [3, 4, 6, 7])
borrowed = torch.frombuffer(whole, dtype=torch.int).view(2, 2)
owned = borrowed.clone()
whole[0] = 30
borrowed[1, 1] = 70
print(borrowed, owned, whole.tolist(), sep="\n")
reals = array.array("f", [3, 4, 6])
print(torch.frombuffer(reals, dtype=torch.float).view(1, 1, 1, 3))
picture = np.zeros((5, 5), dtype=np.float32)
batch = torch.from_numpy(picture).view(1, 1, 5, 5)
picture[2, 3] = 1
print(batch)
