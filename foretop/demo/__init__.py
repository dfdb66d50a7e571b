"""Simulated halls and their players, for `foretop demo`."""
