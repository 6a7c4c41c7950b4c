"""std and var divide by n - 1 unless told otherwise, so a single value gives nan."""

import tensorlab as torch

sample = torch.tensor([1.0, 3.0, 5.0, 7.0])
print(sample.var(), sample.var(correction=0), float(sample.numpy().var()))
print(sample.std(), sample.std(correction=0))
print(sample[:1].std(), sample[:1].std(correction=0))
