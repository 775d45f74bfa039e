"""A research workstation for documents that may not leave the machine."""
