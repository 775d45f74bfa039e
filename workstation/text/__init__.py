"""Numbered sentences, names, times and quantities. Plain functions, and no models."""
