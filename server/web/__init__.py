"""The web machinery that every route shares: hosting, roles, errors, guards, streams and the pages."""
