"""Works out tracks, moves, encounters and verdicts on the floor, with no pixels."""
