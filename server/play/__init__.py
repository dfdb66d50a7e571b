"""The routes for playing a game, and for the list of saved games."""
