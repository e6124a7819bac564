"""What one viewer gets of a table: its view, its samples, and whether an undo would be fair."""
