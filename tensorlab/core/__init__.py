"""A tensor is a storage read through a shape, strides and an offset.

Read `storage`, `geometry` and `tensor` first: they are the whole idea. Then `indexing`,
`broadcasting` and `printing`. PyTorch's corner rules are in `promotion`, `layouts` and `overlap`.
"""
