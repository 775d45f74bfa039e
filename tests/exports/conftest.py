import shutil

import pytest

from workstation.report.exports.saving import export


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture
def saved(tmp_path):
    return lambda run, suffix: export(run, tmp_path / f"report.{suffix}", {})
