"""UsdPhysics to and from the tables of asset files. docs/usd-physics.md has the mapping."""
