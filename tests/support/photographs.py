from vision.simulator.table import *  # noqa: F403
