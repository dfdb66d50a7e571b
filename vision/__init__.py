"""From frames to placements."""
