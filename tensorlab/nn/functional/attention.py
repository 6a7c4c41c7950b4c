"""Attention is two products with a softmax between them."""

from __future__ import annotations

import math

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.language import say
from tensorlab.nn.functional.basics import dropout
from tensorlab.ops.defining import composite


@composite
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """For each query, a mean of the values, weighted by how well their keys match it. Gives a copy.

    The shapes are (..., tokens, features). A mask of bools is True where a query may look; one of
    floats is added to the scores. With `is_causal`, no token looks at a later one.

    >>> x = torch.eye(2)
    >>> torch.nn.functional.scaled_dot_product_attention(x, x, x, is_causal=True)
    tensor([[1.0000, 0.0000],
            [0.3302, 0.6698]])
    """
    if min(query.ndim, key.ndim, value.ndim) < 2:
        raise RuntimeError(
            "Expected query, key, and value to all be at least 2 dimensional. "
            + say("Their last two dimensions are the tokens and the features.")
        )
    if is_causal:
        shape = query.size(-2), key.size(-2)
        earlier = torch.ones(shape, dtype=torch.bool, device=query.device).tril()
        attn_mask = (
            earlier if attn_mask is None else additive(attn_mask, query) + additive(earlier, query)
        )
    if enable_gqa:  # several heads of queries share each head of keys
        key, value = (x.repeat_interleave(query.size(-3) // x.size(-3), -3) for x in (key, value))
    mask = None if attn_mask is None else additive(attn_mask, query)
    flash = query.ndim == 4 and not dropout_p and query.shape[::3] == value.shape[::3]
    flash = flash and all(x.stride(-1) == 1 for x in (query, key, value))
    return (_flash if flash else _attend)(query, key, value, mask, dropout_p, scale)


def additive(may_look: Tensor, like: Tensor) -> Tensor:
    """A mask to add to the scores: softmax turns a score of minus infinity into a weight of 0."""
    if may_look.dtype is torch.bool:
        return torch.zeros_like(may_look, dtype=like.dtype).masked_fill(~may_look, -math.inf)
    if not may_look.is_floating_point():
        raise RuntimeError(
            f"Expected attn_mask dtype to be bool or float, but got {may_look.dtype}. "
            + say("Make it with a comparison, or with .bool().")
        )
    return may_look


def scores(query: Tensor, key: Tensor, scale: float | None = None) -> Tensor:
    """How well each query matches each key. The scale keeps them near 1 however long the rows."""
    matches: Tensor = query @ key.mT
    return matches * (1 / math.sqrt(query.size(-1) or 1) if scale is None else scale)


def _attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, p: float, scale: float | None
) -> Tensor:
    matches = scores(query, key, scale)
    if mask is None:
        return dropout(matches.softmax(-1), p) @ value
    blind = (mask == -math.inf).all(-1, keepdim=True)  # may look nowhere: gets zeros, not nan
    weights = matches.add_(mask.masked_fill(blind, 0)).softmax(-1).masked_fill(blind, 0)
    return dropout(weights, p) @ value


@one_node("ScaledDotProductFlashAttentionForCpuBackward0", saves="query key value")
def _flash(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, p: float, scale: float | None
) -> Tensor:
    """PyTorch has one kernel for (batch, heads, tokens, features). It keeps the query's layout."""
    result = _attend(query, key, value, mask, p, scale)
    return torch.empty_like(query).copy_(result) if result.shape == query.shape else result
