"""Sources of sights for the tracker: one camera, or several, behind one interface."""
