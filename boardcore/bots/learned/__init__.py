"""Values of positions, learned from self-play.

`inputs` says what a position is read as, the compiled `network` turns that into a value, and
`weights` is its file. `judges` gives that value to the bots. The arena does the training.
"""
