"""What is worked out about a game's rules as it loads: its steps, questions and effects."""
