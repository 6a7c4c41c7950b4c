"""Pointwise functions with further operands give the same values as a function, a method, with out=
and in place.
"""

import tensorlab as torch

base = torch.tensor([1.5, 2.0, 4.0])
other, third = torch.tensor([2.0, -0.5, 3.0]), torch.tensor([4.0, 2.0, -2.0])
calls = [
    ("add", (other,), {}),
    ("add", (10,), {}),
    ("add", (other,), {"alpha": 2}),
    ("addcdiv", (other, third), {}),
    ("addcdiv", (), {"tensor1": other, "tensor2": third, "value": 0.5}),
    ("addcmul", (other, third), {}),
    ("addcmul", (), {"tensor1": other, "tensor2": third, "value": 0.5}),
    ("clamp", (1.75, 3), {}),
    ("clamp", (), {"min": 2}),
    ("clamp", (), {"max": 2}),
    ("div", (other,), {}),
    ("div", (4,), {}),
    ("mul", (other,), {}),
    ("mul", (3,), {}),
    ("fmod", (other,), {}),
    ("fmod", (-1.25,), {}),
    ("pow", (other,), {}),
    ("pow", (), {"exponent": 2}),
    ("lerp", (other, 0.25), {}),
    ("lerp", (), {"end": other, "weight": third}),
    ("mvlgamma", (), {"p": 2}),
]
for name, args, options in calls:
    target, out = base.clone(), torch.empty(3)
    result = getattr(torch, name)(base, *args, **options)
    returned = getattr(torch, name)(base, *args, **options, out=out) is out
    returned = returned and getattr(target, name + "_")(*args, **options) is target
    print(
        name,
        result,
        returned,
        [torch.equal(got, result) for got in (getattr(base, name)(*args, **options), out, target)],
    )
print(base)
