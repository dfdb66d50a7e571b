"""Provides the simulated hall and its players, for `foretop demo`."""
