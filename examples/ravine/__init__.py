"""Foot, horse and chariots, a ledge and a wave."""
