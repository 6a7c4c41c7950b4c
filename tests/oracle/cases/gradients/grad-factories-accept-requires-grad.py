"""The empty family can create leaves that require grad."""

import tensorlab as torch

model = torch.zeros(2, 3)
for made in (
    torch.empty(2, 3, requires_grad=True),
    torch.empty_like(model, requires_grad=True),
    torch.empty_strided((2, 3), (1, 2), requires_grad=True),
):
    with torch.no_grad():
        made.fill_(2)
    (made * made).sum().backward()
    print(made.requires_grad, made.is_leaf, made.stride(), made.grad.tolist())
print(made, torch.empty_like(made).requires_grad)
