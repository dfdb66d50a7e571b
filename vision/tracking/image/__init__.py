"""One camera's pixels: its pose, where to search, following tags, and whether a place is bare or covered."""
