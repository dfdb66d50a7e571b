"""The web server: its routes, sign-in, event streams and pages."""

from server.app import close_games, create_app, referee_path
from server.auth.access import Access
from server.web.hosting import Host

__all__ = ["Access", "Host", "close_games", "create_app", "referee_path"]
