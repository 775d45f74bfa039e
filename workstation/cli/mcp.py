"""`mcp`."""

import sys

from workstation.cli import options, output


def mcp(
    within: options.Within = None,
    library: options.Library = None,
    profile: options.Profile = None,
    model: options.Model = None,
    server: options.Server = None,
    no_llm: options.NoLlm = False,
) -> None:
    """Serve search, research, check, table and documents to an MCP client, on stdin and stdout."""
    place = options.existing(within)
    from workstation.cli.mcp_server import serve

    with options.open_workstation(library, profile, model, no_llm, server) as workstation:
        if sys.stdin.isatty():
            output.note("Waiting for an MCP client, which normally starts this command itself. Ctrl-D ends it.")
        serve(workstation, place)
