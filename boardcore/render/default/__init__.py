"""The picture of a game that describes none: a fold over its schema."""
