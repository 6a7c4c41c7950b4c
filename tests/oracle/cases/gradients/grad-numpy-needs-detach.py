"""A tensor that requires grad must be detached before numpy, and still shares its memory."""

import tensorlab as torch

weight = torch.tensor([1.0, 2.0], requires_grad=True)
try:
    weight.numpy()
except Exception as error:
    print(type(error).__name__)
array = weight.detach().numpy()
array[1] = 5
print(array, weight)
print(weight.tolist(), weight.sum())
