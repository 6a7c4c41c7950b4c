"""The median of an even count is the lower middle element; quantile gives the average."""

import tensorlab as torch

sample = torch.tensor([8.0, 1.0, 4.0, 2.0])
print(sample.median(), -(-sample).median(), sample.quantile(0.5))
print(sample.median(dim=0))
print(torch.tensor([1.0, float("nan"), 3.0]).median())
