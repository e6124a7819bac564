"""Observations and masks for learners.

`layout` allots the entries of a game's observation once, by folding `values.writer_for` over the
schema's forms. The compiled `observer` then fills them in, straight from a match, with the tree of
`writers` that the fold made.
"""
