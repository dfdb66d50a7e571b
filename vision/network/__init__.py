"""Further cameras: each is a node, which tells the server's hub what it sees through a Mosquitto broker."""

from vision.network.hub import Hub
from vision.network.node import Node

__all__ = ["Hub", "Node"]
