"""Works in one camera's pixels: finds its pose, follows tags, and tells a bare place from a covered one."""
