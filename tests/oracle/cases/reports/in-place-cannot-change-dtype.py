"""An in-place operation cannot store a floating result in an integer tensor."""

import tensorlab as torch

pixels = torch.tensor([0, 51, 255], dtype=torch.uint8)
print(pixels / 255)
try:
    pixels /= 255
except Exception as error:
    print(type(error).__name__)
try:
    pixels.add_(0.5)
except Exception as error:
    print(type(error).__name__)
pixels //= 2
print(pixels)
print(torch.ones(2).add_(torch.ones(2, dtype=torch.float64)).dtype)
