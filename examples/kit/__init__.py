"""What the examples share: meshes, a glTF writer, a soldier, and a way to run the program."""
