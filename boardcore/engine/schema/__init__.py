"""What a game declares about its state, cards and actions, compiled once when it loads."""
