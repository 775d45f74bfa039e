"""The `[library]` section."""

from dataclasses import dataclass

from workstation.core.settings.fields import within


@dataclass(frozen=True)
class LibrarySettings:
    name: str = "default"
    """The library that commands use."""
    ignore: tuple[str, ...] = ()
    """Patterns as in `.gitignore`, applied after the built-in ones. `!pattern` takes files back in."""
    cores: int = within(0, 0, 1024)
    """How many cores indexing may use. 0 is all of them, up to 8."""
    chroma_url: str | None = None
    """A Chroma server, such as `http://10.0.0.5:8000`, to use in place of the library's own index folder."""
    exact_search_up_to: int = within(2000, 0)
    """So few vectors are compared one by one, which takes far less time than opening Chroma."""
    embed_within_up_to: int = within(1500, 0)
    """A folder given with `--in` is embedded at once if it has no more passages than this: a few seconds' work."""
    cache_days: int = within(30, 1)
    """What `--in` has cached is deleted after this many days without use."""
