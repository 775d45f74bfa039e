from ingest.blocks import Source
from ingest.formats.registry import Format


def true_format(source: Source, claimed: Format | None) -> Format | None:
    return claimed
