"""Asks the same questions of every document."""
