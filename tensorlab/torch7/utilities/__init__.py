"""What the tester and the classes lean on: Lua's patterns, and deep comparison."""
