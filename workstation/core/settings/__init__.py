"""The settings, one module a section of `config.toml`.

They are dataclasses, so that `--help`, `status` and `runs` need not import pydantic.
"""
