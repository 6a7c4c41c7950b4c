"""`torch.cuda`, `torch.linalg` and the other dotted names that first tutorials use."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from tensorlab.core import devices
from tensorlab.core.arguments import Dims, integers
from tensorlab.core.tensor import Tensor
from tensorlab.ops import matrices, norms, products, sampling


class Namespace(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"tensorlab leaves out {name!r}. Here it has {', '.join(vars(self))}.")


def get_default_device() -> devices.Device:
    """Where new tensors are made: always the CPU.

    >>> torch.get_default_device()
    device(type='cpu')
    """
    return devices.CPU


def set_default_device(device: devices.DeviceName | None) -> None:
    """Choose where new tensors are made. Only the CPU will do.

    >>> torch.set_default_device("cpu")
    """
    devices.require_cpu(device)


def _no_cuda(*args: object) -> None:
    devices.require_cpu("cuda")


def _linalg_norm(
    A: Tensor, ord: Any = None, dim: Dims | None = None, keepdim: bool = False
) -> Tensor:
    """`torch.norm`, but for matrices the numbered orders mean other norms, which we leave out."""
    of_matrices = A.ndim > 1 if dim is None else len(integers(dim)) > 1
    if of_matrices and ord not in (None, "fro", "nuc"):
        raise NotImplementedError(f"tensorlab leaves out the matrix norm of order {ord}.")
    return norms.norm(A, ord, dim, keepdim)


_ABSENT: dict[str, Any] = {"is_available": lambda: False, "device_count": lambda: 0}

accelerator = Namespace(**_ABSENT, current_accelerator=lambda check_available=False: None)
mps = Namespace(**_ABSENT)
backends = Namespace(mps=Namespace(is_available=lambda: False, is_built=lambda: False))
cuda = Namespace(
    **_ABSENT,
    manual_seed=lambda seed: None,
    manual_seed_all=lambda seed: None,
    current_device=_no_cuda,
    get_device_name=_no_cuda,
    synchronize=_no_cuda,
)
linalg = Namespace(
    cross=lambda input, other, *, dim=-1: matrices.cross(input, other, dim),
    det=matrices.det,
    inv=matrices.inverse,
    matmul=products.matmul,
    norm=_linalg_norm,
    vector_norm=norms.vector_norm,
)
random = Namespace(
    manual_seed=sampling.manual_seed,
    seed=sampling.seed,
    initial_seed=sampling.initial_seed,
    get_rng_state=sampling.get_rng_state,
    set_rng_state=sampling.set_rng_state,
)
