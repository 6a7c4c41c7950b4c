"""A leaf that requires grad, or a view of it, can be changed in place only under no_grad."""

import tensorlab as torch

weight = torch.tensor([1.0, 2.0], requires_grad=True)
(weight * weight).sum().backward()
try:
    weight -= 0.25 * weight.grad
except Exception as error:
    print(type(error).__name__)
try:
    weight[0] = 0.0
except Exception as error:
    print(type(error).__name__)
with torch.no_grad():
    weight -= 0.25 * weight.grad
print(weight, weight.is_leaf)
rebound = weight - 0.25
print(rebound.is_leaf)
