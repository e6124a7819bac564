"""What each viewer knows of the hidden zones, and fair samples within that."""
