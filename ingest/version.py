"""Apart from the readers, so that finding a folder unchanged does not import them."""

VERSION = 5
"""Raised whenever the same file would give other text or passages, so that libraries read it again."""
