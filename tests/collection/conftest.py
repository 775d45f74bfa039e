import pytest

from tests.collection.leases import FILES
from tests.research.conftest import open_station, written

__all__ = ["open_station"]


@pytest.fixture
def leases(tmp_path):
    (tmp_path / "leases").mkdir()
    return written(FILES, tmp_path / "leases")
