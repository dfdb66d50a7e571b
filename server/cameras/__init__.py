"""Chooses the camera: what there is, which one is in use, and the routes that change it."""
