"""Each one-argument pointwise function gives the same values as a function, a method, with out= and
in place.
"""

import tensorlab as torch

signed, unit, positive = (
    [-2.5, -0.75, 0.0, 0.5, 2.0],
    [-0.75, -0.25, 0.0, 0.5],
    [0.25, 1.0, 2.0, 4.5],
)
groups = [
    (signed, "abs ceil floor frac neg round sign trunc"),
    (signed, "atan cos cosh erf erfc exp expm1 sigmoid sin sinh tan tanh"),
    (unit, "acos asin erfinv"),
    (positive, "digamma log log10 log1p log2 reciprocal rsqrt sqrt"),
]
for values, names in groups:
    for name in names.split():
        source, target, out = torch.tensor(values), torch.tensor(values), torch.empty(len(values))
        result = getattr(torch, name)(source)
        returned = (
            getattr(torch, name)(source, out=out) is out and getattr(target, name + "_")() is target
        )
        agree = [torch.equal(other, result) for other in (getattr(source, name)(), out, target)]
        print(name, result, returned, agree, source.tolist() == values)
