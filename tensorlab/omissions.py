"""The parts of PyTorch that tensorlab leaves out say so, by name, when they are asked for."""

from typing import NoReturn

_LEFT_OUT = {
    "neural networks and their training": "nn optim utils hub jit compile onnx amp autocast",
    "complex numbers": "complex complex32 complex64 complex128 cfloat cdouble polar fft",
    "sparse tensors": "sparse sparse_coo sparse_csr sparse_coo_tensor sparse_csr_tensor to_sparse",
    "rarer dtypes": "bfloat16 uint16 uint32 uint64 qint8 quint8",
    "PyTorch's checkpoint files (`pickle` works on tensors)": "save load",
}


def explain_missing_name(name: str) -> NoReturn:
    for topic, names in _LEFT_OUT.items():
        if name in names.split():
            raise AttributeError(
                f"tensorlab leaves out torch.{name}. It teaches what a tensor is, and has nothing "
                f"for {topic}. Use PyTorch there: what you have learned here carries over."
            )
    raise AttributeError(
        f"module 'tensorlab' has no attribute {name!r}. If PyTorch has torch.{name}, then "
        "tensorlab leaves it out: it covers the tensor chapters of a first course."
    )
