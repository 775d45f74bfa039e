"""The settings, one module a section of `config.toml`."""
