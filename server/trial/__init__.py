"""The trial: a first range from three printed sheets, one taped distance and a photograph."""
