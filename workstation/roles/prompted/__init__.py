"""The roles on a language model. Each falls back to its built-in twin when a call cannot be made."""
