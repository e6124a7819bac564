"""Learning what positions are worth: games of self-play, and the fitting of a network to them."""
