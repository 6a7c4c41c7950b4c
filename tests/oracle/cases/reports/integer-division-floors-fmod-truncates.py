"""On integers / gives floats, // and % round down, and trunc mode and fmod round toward zero."""

import tensorlab as torch

amounts = torch.tensor([-7, -1, 1, 7])
print(amounts / 2)
print(amounts // 2, amounts % 2)
print(torch.div(amounts, 2, rounding_mode="trunc"), torch.fmod(amounts, 2))
print(amounts / 0)
try:
    amounts // 0
except Exception as error:
    print(type(error).__name__)
