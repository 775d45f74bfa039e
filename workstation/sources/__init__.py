"""Everything that can be searched, behind one protocol."""
