"""Connects the camera to the game in play."""
