"""chunk may return fewer pieces than asked, split takes a piece size, and all are views."""

import tensorlab as torch

line = torch.arange(9)
print([len(piece) for piece in line.chunk(4)])
print([len(piece) for piece in line.tensor_split(4)])
print([(len(piece), piece.storage_offset()) for piece in line.split(4)])
try:
    line.split([4, 4])
except Exception as error:
    print(type(error).__name__)
line.chunk(4)[1].zero_()
print(line)
