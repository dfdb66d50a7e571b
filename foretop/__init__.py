"""Provides the `foretop` command, and wires the other packages together behind it."""
