"""Surveys a floor from hand-held pictures, and solves the camera of each such picture."""
