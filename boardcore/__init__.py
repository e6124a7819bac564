"""An embeddable engine for modern tabletop games."""
