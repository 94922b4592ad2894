"""Edits the text of a TOML file, and keeps its comments and its layout.

The Blender add-on has this folder too, by a link, so it needs only Python 3.10, which has no tomllib.
"""

from .edit import edited
from .scan import KeyPath, outline
from .values import same, value_text

__all__ = ["KeyPath", "edited", "outline", "same", "value_text"]
