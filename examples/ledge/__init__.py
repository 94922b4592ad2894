"""An army on a ledge."""
