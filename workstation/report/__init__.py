"""Composing, checking and exporting reports."""
