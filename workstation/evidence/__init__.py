"""Claims, stance, origins, conflicts and time. It is handed passages and scorers, and never searches."""
