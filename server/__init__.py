"""Routes, sign-in, event streams and pages."""

from server.access.keys import Access
from server.app import close_games, create_app, referee_path
from server.hosting import Host

__all__ = ["Access", "Host", "close_games", "create_app", "referee_path"]
