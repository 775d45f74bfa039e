"""What a run stores and shows: its events, result, budget, steering commands and journal."""
