"""Blood for a game."""
