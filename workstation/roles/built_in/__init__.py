"""The roles on small local models, which need no server."""
