"""Keeps games on the disk."""
