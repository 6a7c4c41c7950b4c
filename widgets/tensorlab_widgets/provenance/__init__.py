"""Which input elements make each element of an operation's result, from shapes alone."""
