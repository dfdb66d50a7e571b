"""Defines the pieces and their types, and reads and writes the sheet that lists them."""
