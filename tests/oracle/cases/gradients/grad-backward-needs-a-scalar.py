"""backward on more than one element needs explicit weights, and only floating tensors can require
grad.
"""

import tensorlab as torch

point = torch.tensor([1.0, 2.0], requires_grad=True)
squares = point * point
print(squares)
try:
    squares.backward()
except Exception as error:
    print(type(error).__name__)
squares.backward(torch.tensor([1.0, 10.0]))
print(point.grad)
try:
    torch.tensor([1, 2], requires_grad=True)
except Exception as error:
    print(type(error).__name__)
