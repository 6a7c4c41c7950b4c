"""The operations, in a file for each family. `defining` shows what they all have in common."""
