"""A small database of an imaginary shop."""

import sqlite3
from contextlib import closing

SCRIPT = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT, account_manager TEXT, logo BLOB);
INSERT INTO customers VALUES
    (1, 'Quillon Tools Ltd', 'Zürich', 'Maren Osk', x'00ff'), (2, 'O''Dare Bakery', 'Cork', 'Tobias Fenn', NULL),
    (3, 'Umber Press', 'Cork', 'Ilse Varga', NULL);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, placed TEXT, region TEXT, status TEXT,
    units INTEGER, amount REAL, is_urgent INTEGER
);
INSERT INTO orders VALUES
    (101, 1, '2023-11-05', 'North', 'delivered', 4, 400, 0), (102, 1, '2024-02-10', 'North', 'delivered', 2, 250.5, 1),
    (103, 2, '2024-03-15', 'North East', 'delivered', 10, 1200, 0),
    (104, 3, '2024-03-20', 'South', 'returned', 1, 80, 0),
    (105, 2, '2024-08-01', 'South', 'open', 6, 600, 1), (106, 1, '2025-01-09', 'North', 'open', 3, 330, 0);
"""


def make_shop(path, script=SCRIPT):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path
