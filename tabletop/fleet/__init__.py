"""The pieces, their types, and the sheet that lists them."""
