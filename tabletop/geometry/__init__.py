"""Works out where pieces stand, the paths that they take, and whether a tip and a hull meet."""
