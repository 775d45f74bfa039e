import pytest

from workstation.api import Filters, Workstation


def test_a_misspelt_option_is_refused():
    with Workstation(llm=False) as station, pytest.raises(TypeError, match="withn"):
        station.research("Who signed the lease?", withn="contracts")


def test_a_follow_up_keeps_the_earlier_filters_unless_it_has_its_own(tmp_path):
    (tmp_path / "lease.md").write_text("Ada Brook signed the lease. The lease ends in 2031.")
    (tmp_path / "rumour.txt").write_text("The lease ends in 2040, and the rent doubles.")
    with Workstation(llm=False) as station:
        station.add(tmp_path, vectors=False)
        first = station.research("Who signed the lease?", filters=Filters(types=("md",)), depth="quick")

        def read(**options):
            run = station.research("When does the lease end?", after=first.id, depth="quick", **options)
            return {source.document.name for source in run.sources}

        assert read() == {"lease.md"}
        assert read(filters=Filters(types=("txt",))) == {"rumour.txt"}
