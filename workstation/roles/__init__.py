"""Planner, Reader, Judge and Writer: what they promise, and the two implementations of each."""
