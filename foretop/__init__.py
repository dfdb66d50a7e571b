"""The `foretop` command, and the wiring behind it."""
