"""The loop: plan, search, read, verify, find the gaps, stop."""
