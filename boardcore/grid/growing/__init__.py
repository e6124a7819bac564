"""Boards that grow: a grid with no edge, and tiles whose parts join into regions."""
