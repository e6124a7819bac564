"""Playing by hand: on a full screen with the keys, or with lines of text."""
