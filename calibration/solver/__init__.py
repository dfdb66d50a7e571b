"""Solves a camera, and the floor under it, from the corners of anchors."""
