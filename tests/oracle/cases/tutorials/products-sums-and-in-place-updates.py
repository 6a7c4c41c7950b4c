"""Matrix and elementwise products each have three spellings, sum gives a scalar, and add_ changes
its tensor.
"""

import tensorlab as torch

board = torch.ones(4, 4)
board[:, 1] = 0
print(board)
print("top", board[0], "left", board[:, 0], "right", board[..., -1])
print(torch.cat([board, board, board], dim=1))
product = torch.rand_like(board)
torch.matmul(board, board.T, out=product)
print(product, torch.equal(product, board @ board.T), torch.equal(product, board.matmul(board.T)))
print(torch.equal(product, board @ board))
squares = torch.rand_like(board)
torch.mul(board, board, out=squares)
print(squares, torch.equal(squares, board * board), torch.equal(squares, board.mul(board)))
total = board.sum()
print(total, total.shape, total.item(), type(total.item()))
try:
    board.item()
except Exception as error:
    print(type(error).__name__)
board.add_(5)
print(board)
