"""A readable tensor library that behaves as PyTorch does."""
