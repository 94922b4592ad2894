"""Teams that collide."""
