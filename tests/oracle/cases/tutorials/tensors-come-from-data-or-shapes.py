"""A tensor can come from a list, an array, another tensor or a shape, and knows its shape, dtype
and device.
"""

import numpy as np

import tensorlab as torch

torch.manual_seed(0)
nested = [[1, 2], [3, 4]]
listed = torch.tensor(nested)
print(listed, torch.from_numpy(np.array(nested, dtype=np.int64)), sep="\n")
print(f"ones like it:\n {torch.ones_like(listed)}")
print(f"random like it:\n {torch.rand_like(listed, dtype=torch.float)}")
size = (
    2,
    3,
)
for factory in (torch.rand, torch.ones, torch.zeros):
    print(f"{factory(size)}")
sample = torch.rand(3, 4)
print(f"shape {sample.shape}, dtype {sample.dtype}, device {sample.device}")
print(isinstance(torch.cuda.is_available(), bool), sample.to("cpu") is sample)
