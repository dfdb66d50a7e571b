"""What every route shares: hosting, errors, guards, streams and the pages."""
