"""Finds tags in pictures."""
