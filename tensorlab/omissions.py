"""The parts of PyTorch that tensorlab leaves out say so, by name, when they are asked for."""

import sys
from typing import NoReturn

_LEFT_OUT = {
    "neural networks and their training": "nn optim utils hub jit compile onnx amp autocast",
    "complex numbers": "complex complex32 complex64 complex128 cfloat cdouble polar fft",
    "sparse tensors": "sparse sparse_coo sparse_csr sparse_coo_tensor sparse_csr_tensor to_sparse",
    "rarer dtypes": "bfloat16 uint16 uint32 uint64 qint8 quint8",
    "PyTorch's checkpoint files (`pickle` works on tensors)": "save load",
}


def _why_left_out(name: str) -> str | None:
    for topic, names in _LEFT_OUT.items():
        if name in names.split():
            return (
                f"tensorlab leaves out torch.{name}. It teaches what a tensor is, and has nothing "
                f"for {topic}. Use PyTorch there: what you have learned here carries over."
            )
    return None


def explain_missing_name(name: str) -> NoReturn:
    raise AttributeError(
        _why_left_out(name)
        or f"module 'tensorlab' has no attribute {name!r}. If PyTorch has torch.{name}, then "
        "tensorlab leaves it out: it covers the tensor chapters of a first course."
    )


class _MissingModules:
    """Python asks this last, so that `import tensorlab.nn` explains itself too."""

    @staticmethod
    def find_spec(fullname: str, path: object = None, target: object = None) -> None:
        package, _, name = fullname.partition(".")
        if package == "tensorlab" and (reason := _why_left_out(name)):
            raise ImportError(reason, name=fullname)


sys.meta_path.append(_MissingModules)
