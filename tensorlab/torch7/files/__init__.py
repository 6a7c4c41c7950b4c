"""Torch7's files, and the .t7 format. From the bottom: stream, codec, reader and writer, file."""
