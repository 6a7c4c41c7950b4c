"""The picture of a photo."""
