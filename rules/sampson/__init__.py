"""Plays Sampson Ships WWII. The ids S1 to S24 and SR1 to SR36 are those of docs/rules/sampson.md."""
