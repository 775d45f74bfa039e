"""What a front end needs to draw a table's grid, and to check where it is to be saved."""

from workstation.report.exports.saving import require_place_for_table
from workstation.report.tallies import differing_in, remarks_on, tally_of

__all__ = ["differing_in", "remarks_on", "require_place_for_table", "tally_of"]
