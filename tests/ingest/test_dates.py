import pytest

from ingest.dates import find_dates
from tests.ingest.makers import read_one


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("14 March 2024", "2024-03-14"),
        ("March 14th, 2024", "2024-03-14"),
        ("Sept. 3, 1999", "1999-09-03"),
        ("1st day of May, 2020", "2020-05-01"),
        ("2024-03-14", "2024-03-14"),
        ("07-Feb-2011", "2011-02-07"),
        ("14/03/2024", "2024-03-14"),
        ("03/14/2024", "2024-03-14"),
        ("01/02/2024", "2024"),
        ("01.02.2024", "2024-02-01"),
        ("3. März 2024", "2024-03-03"),
        ("5 de mayo de 2021", "2021-05-05"),
        ("2024年3月14日", "2024-03-14"),
        ("June 2023", "2023-06"),
        ("1987", "1987"),
    ],
)
def test_a_date_is_found_whole(written, iso):
    text = f"It was due ({written}), they said."
    assert [(text[date.start : date.end], date.iso) for date in find_dates(text)] == [(written, iso)]


@pytest.mark.parametrize(
    "text", ["£2000", "1,2019", "2019.5", "part KX-2019", "2000 kg", "room 2012", "120245", "1999%"]
)
def test_other_numbers_are_no_dates(text):
    assert find_dates(text) == []


def test_ranges_give_both_years_and_an_impossible_day_is_not_kept():
    assert [date.iso for date in find_dates("1914–1918, 1939-1945, mid-2020")] == [
        "1914",
        "1918",
        "1939",
        "1945",
        "2020",
    ]
    assert [date.iso for date in find_dates("30 February 2023")] == ["2023-02"]


@pytest.mark.parametrize(
    ("opening", "date"),
    [
        ("Issued 3 May 2021. Effective 1 July 2021.", "2021-07-01"),
        ("Replaces the rules of 2 June 2018. Approved on 9 April 2022.", "2022-04-09"),
        ("Next review: 1 May 2030\n\n12 January 2020", "2020-01-12"),
        (
            "Monday 8 July 2019, in the chart room. Those present were the pilot, the clerk and both wardens.",
            "2019-07-08",
        ),
        ("Effective 03/04/2024.", "2024"),
        ("Effective 03/04/2024 (the third of April).", "2024-04-03"),
        ("Notes, 23/7/21", "2021-07-23"),
        ("The old wall, which had stood against every storm since it was finished on 4 June 1890, fell at last.", None),
    ],
)
def test_a_documents_own_date(opening, date):
    meta = read_one(f"# Harbour rules\n\n{opening}\n\nBoats must be tied up.", "rules.md").meta
    assert (meta.date, meta.date_source) == (date, date and "text")


def test_the_name_serves_when_the_text_has_no_date():
    meta = read_one("Boats must be tied up.", "rules_20210304.txt").meta
    assert (meta.date, meta.date_source) == ("2021-03-04", "name")
    assert read_one("Boats must be tied up.", "scan_1042.txt").meta.date is None


def test_the_day_of_writing_comes_before_a_day_that_the_title_mentions():
    text = "# Report on the flood of 2 May 2024\n\nWritten by Edda Voss on 6 May 2024\n\nThe cellar is dry again."
    assert read_one(text, "flood.md").meta.date == "2024-05-06"
