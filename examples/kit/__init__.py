"""What the examples share: meshes, a glTF writer and a soldier."""
