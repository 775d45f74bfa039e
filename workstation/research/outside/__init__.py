"""Research in sources beyond the library, and what may be sent to them."""
