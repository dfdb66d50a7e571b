"""Plays Brian Carnes's optional rules for Sailpower. The rule ids are in docs/rules/sailpower.md."""
