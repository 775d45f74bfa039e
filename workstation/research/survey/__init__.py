"""Surveys: from the passages in hand to the outline of a report. Each kind of report has a module."""
