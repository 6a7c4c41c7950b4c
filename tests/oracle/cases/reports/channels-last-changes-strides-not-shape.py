"""channels_last keeps the NCHW shape and values and changes only the strides."""

import tensorlab as torch

images = torch.arange(24).reshape(2, 3, 2, 2)
last = images.contiguous(memory_format=torch.channels_last)
print(last.shape, images.stride(), last.stride(), torch.equal(images, last))
print(last.is_contiguous(), last.is_contiguous(memory_format=torch.channels_last))
print(last.permute(0, 2, 3, 1).is_contiguous(), last.view(2, 3, 4).stride())
print(last[:1].stride(), last[:1].view(1, 3, 4).stride())
try:
    last.view(2, 12)
except Exception as error:
    print(type(error).__name__)
try:
    images[0].contiguous(memory_format=torch.channels_last)
except Exception as error:
    print(type(error).__name__)
