"""The parts that the pages and dialogs are made of."""
