"""Comparisons give bool tensors, their in-place forms keep the dtype, and equal gives one Python
bool.
"""

import tensorlab as torch

left, right = torch.tensor([1.0, 2.0, 3.0]), torch.tensor([3.0, 2.0, 1.0])
for name in ["eq", "ge", "gt", "le", "lt", "ne"]:
    out, target = torch.empty(3, dtype=torch.bool), left.clone()
    result = getattr(torch, name)(left, right)
    returned = (
        getattr(torch, name)(left, right, out=out) is out
        and getattr(target, name + "_")(right) is target
    )
    print(
        name,
        result,
        returned,
        torch.equal(out, result),
        torch.equal(getattr(left, name)(right), result),
        target,
    )
print(torch.equal(left, right), left.equal(left.clone()), torch.equal(left, left[None]))
odd = torch.tensor([1.0, float("inf"), float("-inf"), float("nan")])
for name in ("isfinite", "isinf", "isnan"):
    print(name, getattr(torch, name)(odd), getattr(odd, name)().tolist())
print(torch.equal(odd, odd.clone()))
