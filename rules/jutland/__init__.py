"""Plays a fusion of Jutland and Sea Battles in Miniature. The rule ids are in docs/rules/jutland.md."""
