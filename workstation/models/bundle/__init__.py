"""One archive that carries the workstation and its models across an air gap."""
