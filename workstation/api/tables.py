"""The words under a table's columns and beside its rows, for a front end that draws its own grid."""

from workstation.report.tallies import differing_in, remarks_on, tally_of

__all__ = ["differing_in", "remarks_on", "tally_of"]
