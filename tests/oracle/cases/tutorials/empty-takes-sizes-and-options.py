"""empty takes its shape as integers, a tuple, a list or a Size, along with the usual keyword
options.
"""

import tensorlab as torch

for made in (
    torch.empty(2, 3),
    torch.empty((2, 3)),
    torch.empty([3, 5]),
    torch.empty(torch.Size([3, 5])),
):
    print(made.size(), made.stride(), made.dtype)
whole = torch.empty((2, 3), dtype=torch.int64)
print(whole.dtype, whole.fill_(7))
spelled = torch.empty(
    2,
    3,
    out=None,
    dtype=None,
    layout=torch.strided,
    device="cpu",
    requires_grad=False,
    pin_memory=False,
)
print(spelled.layout, spelled.device, spelled.requires_grad, spelled.is_pinned())
target = torch.empty(0)
print(torch.empty(2, 3, out=target) is target, target.shape)
print(torch.empty(1, 3, 2, 2, memory_format=torch.channels_last).stride())
print(torch.empty(1, 3, 2, 2, memory_format=torch.contiguous_format).stride())
model = torch.zeros(5, 3, dtype=torch.int16).t()
like = torch.empty_like(model)
rebuilt = torch.empty(model.size(), dtype=model.dtype, layout=model.layout, device=model.device)
print(like.shape, like.dtype, like.stride(), rebuilt.stride())
for layout in (torch.preserve_format, torch.contiguous_format):
    made = torch.empty_like(
        input=model,
        dtype=torch.float64,
        layout=torch.strided,
        device="cpu",
        requires_grad=False,
        memory_format=layout,
    )
    print(layout, made.dtype, made.stride())
print(torch.zeros_like(model).stride(), torch.zeros_like(model).sum())
try:
    torch.empty_like((3, 5))
except Exception as error:
    print(type(error).__name__)
