"""backward fails only when a value it saved was overwritten, which views report through a shared
version counter.
"""

import tensorlab as torch

start = torch.tensor([1.0, 2.0], requires_grad=True)
hidden = start + 1
squared = hidden * hidden
print(hidden._version)
hidden[:1].mul_(2)
print(hidden._version)
try:
    squared.sum().backward()
except Exception as error:
    print(type(error).__name__)
harmless = start + 1
harmless.mul_(3)
print(harmless)
harmless.sum().backward()
print(start.grad)
