"""Live pictures of tensors."""
