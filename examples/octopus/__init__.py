"""Eight arms."""
