"""One-Hour WW2 Naval Warfare, by Alexander A. Moore. The rule ids are in docs/rules/one-hour.md."""
