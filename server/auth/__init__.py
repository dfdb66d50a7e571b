"""Who may see the floor."""
