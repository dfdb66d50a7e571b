"""Who may see the floor."""

from server.access.attempts import Attempts
from server.access.invitations import Invitations
from server.access.keys import Access

__all__ = ["Access", "Attempts", "Invitations"]
