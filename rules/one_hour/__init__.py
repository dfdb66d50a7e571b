"""Plays Alexander A. Moore's One-Hour WW2 Naval Warfare. The rule ids are in docs/rules/one-hour.md."""
