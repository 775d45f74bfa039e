"""Ollama and the encoders: fetching, loading and calling them."""
