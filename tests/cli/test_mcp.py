"""`mcp`, through the official client."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters

from tests.cli.test_ask import COMMAND, workstation
from workstation.api import Workstation
from workstation.cli.mcp_server import make_server
from workstation.core.errors import Cancelled

FERRY = "The ferry to Varra is run by Ines Calloway."


async def test_a_client_uses_a_library_that_another_process_has_open(home, tmp_path, encoders):
    # Chroma then serves even this small library, in both processes.
    (home / "config.toml").write_text("[library]\nexact_search_up_to = 0")
    (tmp_path / "ferry.md").write_text(FERRY)
    server = StdioServerParameters(command=sys.executable, args=[*COMMAND[1:], "mcp", "--no-llm"], env=dict(os.environ))
    cycles = []

    async def on_progress(done, total, message):
        cycles.append(done)

    with Workstation(llm=False) as station:
        station.models.encoders = encoders
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments, progress_callback=on_progress)
                return result.content[0].text if result.is_error else result.structured_content

            assert [tool.name for tool in (await client.list_tools()).tools] == [
                "search",
                "research",
                "check",
                "table",
                "documents",
            ]
            assert "workstation add" in await call("search", query="ferry")

            station.add(tmp_path)
            assert [hit["text"] for hit in (await call("search", query="boat"))["hits"]] == [FERRY]
            (tmp_path / "pier.md").write_text("The north pier was built in 1911.")
            station.add(tmp_path)
            assert "1911" in (await call("search", query="jetty construction", limit=1))["hits"][0]["text"]

            run = await call("research", question="Who runs the ferry to Varra?", depth="quick")
            assert run["answer"] == station.runs.load(run["run"]).answer == "Ines Calloway" and cycles[0] == 1
            assert (await call("check", claim="The north pier was built in 1950."))["verdict"] == "contradicted"
            assert len((await call("search", query="pier", path="ferry.md"))["hits"]) == 1
            table = await call("table", columns=["When was the north pier built?"], path="pier.md")
            assert table["rows"][0]["cells"][0]["answer"] == "1911"
            assert [one["path"] for one in (await call("documents", words="pier"))["documents"]] == [
                table["rows"][0]["path"]
            ]
            assert "The question is empty" in await call("research", question=" ")
            assert "No document passes" in await call("search", query="test", path=__file__)
            assert station.search("boat")[0].passage.text == FERRY
        del station.models.encoders


async def test_a_cancelled_run_stops():
    started, ended = threading.Event(), threading.Event()

    class Endless:
        def stream(self, question, *, steering, **options):
            started.set()
            if steering.stopping.wait(60) and steering.abandoned:
                ended.set()
            raise Cancelled("Left.")

    with ThreadPoolExecutor(1) as researcher:
        async with Client(make_server(Endless(), None, researcher)) as client:
            call = asyncio.create_task(client.call_tool("research", {"question": "Why?"}))
            await asyncio.to_thread(started.wait, 60)
            call.cancel()
            assert await asyncio.to_thread(ended.wait, 60)


def test_stdout_holds_only_the_protocol_and_closing_stdin_ends_it():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    with subprocess.Popen([*COMMAND, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps(request), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "workstation"
        assert (server.communicate()[0], server.returncode) == ("", 0)


def test_a_missing_folder_is_refused_at_the_start(tmp_path):
    done = workstation("mcp", "--in", tmp_path / "nowhere")
    assert (done.returncode, done.stdout) == (1, "") and "There is no file or folder" in done.stderr
