"""The routes for what the camera sees: the chart, ranges, pictures and recordings."""
