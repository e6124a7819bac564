"""Sentences as templates, and the catalogues that give them in each viewer's language."""
