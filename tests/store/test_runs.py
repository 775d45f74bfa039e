from contextlib import closing

from workstation.store.runs import RunStore


def test_runs_are_found_whatever_the_case_of_their_letters(tmp_path):
    with closing(RunStore(tmp_path / "runs.sqlite3")) as store:
        run = store.create("Who is Émile Østby?", "{}")
        store.create("Who signed the lease?", "{}")
        assert store.summaries("émile østby") == store.summaries("ÉMILE") == [run]
