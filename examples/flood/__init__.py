"""A flood at a ford."""
