import random
import sqlite3
from contextlib import closing

import pytest

from tests.sources.shop import make_shop
from workstation.core.settings.sources import SourceSettings
from workstation.research.outside.totals import total_for
from workstation.sources.aggregate import Aggregate, Filter
from workstation.sources.database import Database
from workstation.sources.source import SourceFailed, in_seconds
from workstation.text.questions import parse_question


def database(path, **settings):
    return Database("shop", SourceSettings("sqlite", path=path.name, **settings), path.parent)


@pytest.fixture
def shop(tmp_path):
    return database(make_shop(tmp_path / "my shop?.db"))


def total(source, question):
    found = total_for(parse_question(question), source, "", in_seconds(60))
    return found and found.answer


def parts(source, query):
    return [one.document.part for one in source.search(query, in_seconds(60)).snapshots]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the total amount of all orders?", "2,860.50"),
        ("What was the total amount of orders in 2024?", "2,130.50"),
        ("How many orders were placed in March 2024?", "2"),
        ("How many orders were placed in Q1 2024?", "3"),
        ("How many orders were placed before 2024?", "1"),
        ("How many orders were placed since 15 March 2024?", "4"),
        ("How many orders were placed between 2023 and 2024?", "5"),
        ("How many orders were placed in 2023 and 2025?", "2"),
        ("How many orders were placed in 2019?", "0"),
        ("How many orders were over £500?", "2"),
        ("How many orders had at least 4 units?", "3"),
        ("How many orders are open?", "2"),
        ("How many urgent orders are there?", "2"),
        ("How many customers are in Cork?", "2"),
        ("How many customers are in Zurich?", "1"),
        ("How many different regions are there?", "3"),
        ("How many units were delivered in 2024?", "12"),
        ("What is the total amount for the North region?", "980.50"),
        ("What is the total amount for North East?", "1,200"),
        ("What is the total amount for North and South?", "1,660.50"),
        ("How much did O'Dare Bakery spend?", "1,800"),
        ("How much did Quillon spend in total in 2024?", "250.50"),
        ("What is the total amount of orders from customers in Cork?", "1,880"),
        ("What is the average amount of an order in 2024?", "532.62"),
        ("What was the largest order?", "1,200"),
    ],
)
def test_totals(shop, question, answer):
    assert total(shop, question) == answer


@pytest.mark.parametrize(
    "question",
    [
        "How many orders were cancelled?",
        "How many orders were not delivered?",
        "How many orders did Vantry Mills place?",
        "How many orders were placed last year?",
        "How many orders were placed in March?",
        "How many orders were placed in May?",
        "How many customers are in the US?",
        "How many orders were placed on 03/04/2024?",
        "What is the total amount for each region?",
        "What is the total amount by region?",
        "What is the average number of orders?",
        "Which customer placed the largest order?",
        "How many more orders did Quillon place than Umber Press?",
        "How many orders are open or urgent?",
        "How many employees are in Cork?",
        "What is the total weight of the orders?",
        "What was the total amount of orders in 2019?",
        "How many units does order 103 have?",
    ],
)
def test_no_total_is_better_than_one_for_another_question(shop, question):
    assert total(shop, question) is None


def test_the_query_that_is_shown_gives_the_result(shop, tmp_path):
    found = total_for(parse_question("How much did O'Dare Bakery spend?"), shop, "", in_seconds(60))
    assert "Rows: 2 (id 103; 105)" in found.snapshot.text
    with closing(sqlite3.connect(tmp_path / "my shop?.db")) as connection:
        assert connection.execute(found.snapshot.text.partition("Query: ")[2]).fetchall() == [(1800,)]


@pytest.mark.parametrize(
    "aggregate",
    [
        Aggregate("nothing", "count"),
        Aggregate("orders", "sum", "amount) FROM orders; --"),
        Aggregate("orders", "sum", "region"),
        Aggregate("orders", "sum", "id"),
        Aggregate("orders", "group_concat", "amount"),
        Aggregate("orders", "count", None, (Filter("region", "LIKE", ("%",)),)),
        Aggregate("orders", "count", None, (Filter("amount", ">", ("1 OR 1",)),)),
        Aggregate("orders", "count", None, (Filter("region", "=", ()),)),
    ],
)
def test_a_description_is_checked(shop, aggregate):
    with pytest.raises(ValueError):
        shop.total(aggregate, in_seconds(60))


def test_a_value_stays_a_value(shop):
    odd = Aggregate("orders", "count", None, (Filter("region", "=", ("x' OR '1'='1",)),))
    assert shop.total(odd, in_seconds(60)).answer == "0"


def test_rows_are_cited_by_table_and_key(shop):
    assert parts(shop, "What is the status of order 104?") == ["table orders, id 104"]
    assert parts(shop, "account manager in ZÜRICH")[0] == "table customers, id 1"
    assert parts(shop, "herons") == parts(shop, "'; * ? [ \0 --") == []
    row = shop.search("order 104", in_seconds(60)).snapshots[0]
    assert "customer: Umber Press" in row.text and row.document.private


def test_names_as_people_give_them(tmp_path):
    script = '''CREATE TABLE "Order ""Lines""" ("group" TEXT, "unitPrice" TEXT, "Fiscal Year" INT, created_at INT);
        INSERT INTO "Order ""Lines""" VALUES ('Tea', '2.5', 2023, 1700000000), ('Tea', '10', 2023, 1710000000),
            ('Jam', '', 2024, 1710000000), (CAST(x'ff' AS TEXT), '1', 2024, 1710000000);
        CREATE TABLE pairs (a TEXT, b INT, note TEXT, PRIMARY KEY (b, a)) WITHOUT ROWID;
        INSERT INTO pairs VALUES ('x', 2, 'heron');
        CREATE TABLE gone (x); CREATE VIEW broken AS SELECT * FROM gone; DROP TABLE gone;
        CREATE TABLE empty (x); CREATE VIRTUAL TABLE found USING fts5(x); INSERT INTO found VALUES ('heron');'''
    odd = database(make_shop(tmp_path / "odd.db", script))
    assert total(odd, "What is the highest unit price of Tea?") == "10"
    assert total(odd, "How many lines were created in March 2024?") == "3"
    assert parts(odd, "jam") == ['table Order "Lines", rowid 3']
    assert parts(odd, "heron") == ["table pairs, b 2, a x"]


def test_a_remark_among_numbers_is_left_out(tmp_path):
    script = "CREATE TABLE jobs (cost REAL); INSERT INTO jobs VALUES (10), (20), (30), (''), ('n/a'), (NULL)"
    jobs = database(make_shop(tmp_path / "jobs.db", script))
    assert total(jobs, "What is the average cost of a job?") == "20"
    assert total(jobs, "What is the highest cost of a job?") == "30"
    assert total(jobs, "How many jobs cost over 15?") == "2"


def test_no_question_makes_a_description_that_fails_its_check(shop):
    pieces = """how many|how much|total|average|largest|number of|orders|customers|units|amount|region|urgent
        |over 500|in
        |under 1,2,3|2024|2023|Q1 2024|March 2024|before|between|and|or|to|North|Cork|O'Dare|'|"|%|IT|(|?|über"""
    pieces, chance = [*map(str.strip, pieces.split("|")), "over " + "9" * 400], random.Random(1)
    answers = [total(shop, " ".join(chance.choices(pieces, k=chance.randint(1, 7)))) for _ in range(400)]
    assert any(answers) and not all(answers)


def test_only_the_listed_tables_are_read(tmp_path):
    limited = database(make_shop(tmp_path / "shop.db"), tables=("orders",))
    assert parts(limited, "Umber Press Cork") == []
    with pytest.raises(SourceFailed, match="no table “order”"):
        parts(database(tmp_path / "shop.db", tables=("order",)), "x")


def test_the_file_is_only_read(shop, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SourceFailed, match="readonly"), shop._reading(in_seconds(9)) as connection:
        connection.execute("DELETE FROM orders")
    assert parts(shop, "Cork") and total(shop, "How many orders are there?") == "6"
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


MANY = """CREATE TABLE parts (name TEXT, cost INT);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
    INSERT INTO parts SELECT 'Bolt K' || i, i FROM n;"""


def test_the_row_limit_is_told_and_does_not_cut_a_total(tmp_path):
    many = database(make_shop(tmp_path / "many.db", MANY), max_rows=5)
    found = many.search("bolts", in_seconds(60))
    assert len(found.snapshots) == 5 and "limit of 5" in found.skipped[0]
    assert total(many, "What is the total cost of the parts?") == "4,501,500"
    assert total(many, "What is the total cost of Bolt K2999?") == "2,999"


def test_the_time_limit(tmp_path):
    script = "CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    with pytest.raises(SourceFailed, match="in time"):
        parts(database(make_shop(tmp_path / "slow.db", script), seconds=0.1), "7")


def test_a_missing_or_foreign_file(tmp_path):
    with pytest.raises(SourceFailed, match="has no file"):
        parts(database(tmp_path / "none.db"), "x")
    assert not (tmp_path / "none.db").exists()
    (tmp_path / "text.db").write_text("just some text " * 20)
    with pytest.raises(SourceFailed, match="not a database"):
        parts(database(tmp_path / "text.db"), "x")
