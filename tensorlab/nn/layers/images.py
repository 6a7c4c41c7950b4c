"""Layers that slide a window over a signal or an image, or resize it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from tensorlab import Tensor
from tensorlab.core.arguments import Sizes, integers
from tensorlab.nn import functional as F
from tensorlab.nn.functional.checks import per_dimension
from tensorlab.nn.functional.convolution import margins, slides
from tensorlab.nn.functional.pooling import OutputSize
from tensorlab.nn.layers import Layer, settings
from tensorlab.nn.layers.basics import Weighted


class _Convolution(Weighted):
    dims: ClassVar[int]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in_channels, self.out_channels = in_channels, out_channels
        self.groups, self.padding_mode = groups, padding_mode
        self.kernel_size = per_dimension("kernel_size", kernel_size, self.dims, least=1)
        self.stride = per_dimension("stride", stride, self.dims, least=1)
        self.dilation = per_dimension("dilation", dilation, self.dims, least=1)
        named = isinstance(padding, str)
        self.padding = padding if named else per_dimension("padding", padding, self.dims, least=0)
        self._check_settings()
        shape = (out_channels, in_channels // groups, *self.kernel_size)
        self._make_weights(shape, bias, device=device, dtype=dtype)

    def _check_settings(self) -> None:
        for name in ("in_channels", "out_channels"):
            if self.groups < 1 or getattr(self, name) % self.groups:
                raise ValueError(f"{name} must be divisible by groups")
        if self.padding_mode not in (modes := ("zeros", "reflect", "replicate", "circular")):
            raise ValueError(f"padding_mode must be one of {modes}, but got {self.padding_mode!r}")
        try:
            self._margins()
        except RuntimeError as error:
            raise ValueError(str(error)) from None

    def _margins(self) -> list[int]:
        return margins(
            slides(self.dims, self.kernel_size, self.stride, self.padding, self.dilation)
        )

    def forward(self, input: Tensor) -> Tensor:
        padding, convolve = self.padding, F.conv1d if self.dims == 1 else F.conv2d
        if self.padding_mode != "zeros":
            input, padding = F.pad(input, self._margins(), self.padding_mode), 0
        return convolve(
            input, self.weight, self.bias, self.stride, padding, self.dilation, self.groups
        )

    def extra_repr(self) -> str:
        shown: dict[str, Any] = {"kernel_size": self.kernel_size, "stride": self.stride}
        usual = {"padding": (0,) * self.dims, "dilation": (1,) * self.dims, "groups": 1}
        usual |= {"bias": True, "padding_mode": "zeros"}
        values = vars(self) | {"bias": self.bias is not None}
        shown |= {name: values[name] for name in usual if values[name] != usual[name]}
        named = (f"{name}={value}" for name, value in shown.items())
        return ", ".join([str(self.in_channels), str(self.out_channels), *named])


class Conv1d(_Convolution):
    """`out_channels` kernels slide along (batch, in_channels, length).

    >>> torch.nn.Conv1d(3, 8, kernel_size=2)(torch.ones(5, 3, 10)).shape
    torch.Size([5, 8, 9])
    """

    dims = 1


class Conv2d(_Convolution):
    """`out_channels` kernels slide over (batch, in_channels, height, width).

    >>> torch.nn.Conv2d(3, 8, kernel_size=3)(torch.ones(5, 3, 10, 10)).shape
    torch.Size([5, 8, 8, 8])
    """

    dims = 2


@settings
class _Pool(Layer):
    kernel_size: Sizes
    stride: Sizes | None = None
    padding: Sizes = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.stride = self.kernel_size if self.stride is None else self.stride

    def _window(self) -> tuple[Sizes, Sizes | None, Sizes]:
        return self.kernel_size, self.stride, self.padding


@settings
class _MaxPool(_Pool):
    dilation: Sizes = 1
    return_indices: bool = False
    ceil_mode: bool = False


class MaxPool1d(_MaxPool):
    """The largest element of each window along the last dimension."""

    def forward(self, input: Tensor) -> Any:
        return F.max_pool1d(
            input, *self._window(), self.dilation, self.ceil_mode, self.return_indices
        )


class MaxPool2d(_MaxPool):
    """The largest element of each window: `MaxPool2d(2)` halves the height and the width."""

    def forward(self, input: Tensor) -> Any:
        return F.max_pool2d(
            input, *self._window(), self.dilation, self.ceil_mode, self.return_indices
        )


@settings
class _AvgPool(_Pool):
    ceil_mode: bool = False
    count_include_pad: bool = True

    def extra_repr(self) -> str:
        return f"kernel_size={self.kernel_size}, stride={self.stride}, padding={self.padding}"


@settings
class AvgPool1d(_AvgPool):
    """The mean of each window along the last dimension."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("kernel_size", "stride", "padding"):
            setattr(self, name, integers(getattr(self, name)))

    def forward(self, input: Tensor) -> Tensor:
        return F.avg_pool1d(input, *self._window(), self.ceil_mode, self.count_include_pad)


@settings
class AvgPool2d(_AvgPool):
    """The mean of each window: `AvgPool2d(2)` halves the height and the width."""

    divisor_override: int | None = None

    def forward(self, input: Tensor) -> Tensor:
        return F.avg_pool2d(
            input, *self._window(), self.ceil_mode, self.count_include_pad, self.divisor_override
        )


@settings
class _AdaptivePool(Layer):
    output_size: OutputSize


@settings
class _AdaptiveMaxPool(_AdaptivePool):
    return_indices: bool = False


class AdaptiveAvgPool1d(_AdaptivePool):
    """Means that give `output_size`, however long the signal."""

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool1d(input, self.output_size)


class AdaptiveAvgPool2d(_AdaptivePool):
    """Means that give `output_size`, however large the image."""

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool2d(input, self.output_size)


class AdaptiveMaxPool1d(_AdaptiveMaxPool):
    """Largest elements that give `output_size`, however long the signal."""

    def forward(self, input: Tensor) -> Any:
        return F.adaptive_max_pool1d(input, self.output_size, self.return_indices)


class AdaptiveMaxPool2d(_AdaptiveMaxPool):
    """Largest elements that give `output_size`, however large the image."""

    def forward(self, input: Tensor) -> Any:
        return F.adaptive_max_pool2d(input, self.output_size, self.return_indices)


@settings
class Unfold(Layer):
    """Each window of the images as a column."""

    kernel_size: Sizes
    dilation: Sizes = 1
    padding: Sizes = 0
    stride: Sizes = 1

    def forward(self, input: Tensor) -> Tensor:
        return F.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)


@settings
class Upsample(Layer):
    """Resize to a `size`, or by a `scale_factor`."""

    size: Sizes | None = None
    scale_factor: float | Sequence[float] | None = None
    mode: str = "nearest"
    align_corners: bool | None = None

    def forward(self, input: Tensor) -> Tensor:
        return F.interpolate(input, self.size, self.scale_factor, self.mode, self.align_corners)

    def extra_repr(self) -> str:
        if (factor := self.scale_factor) is None:
            return f"size={self.size!r}, mode={self.mode!r}"
        floats = tuple(map(float, factor)) if isinstance(factor, Sequence) else float(factor)
        return f"scale_factor={floats}, mode={self.mode!r}"
