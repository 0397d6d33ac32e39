"""Lists and calls every tool of an MCP server with the official client, and prints each reply by its tool's name.

Usage: mcp_client.py auto|legacy CALLS PROGRAM [ARGUMENT...], where CALLS is JSON that gives each tool its arguments.
"""

import asyncio
import json
import os
import sys
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import TextContent


async def call_all(mode: str, calls: dict[str, dict[str, Any]], command: list[str]) -> dict[str, str]:
    """Gives the text of each reply. A listed tool that `calls` lacks is an error, and so is a tool error."""
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    replies = {}
    async with Client(server, mode=mode, read_timeout_seconds=120) as client:
        for tool in (await client.list_tools()).tools:
            result = await client.call_tool(tool.name, calls[tool.name])
            text = "".join(block.text for block in result.content if isinstance(block, TextContent))
            if result.is_error:
                raise RuntimeError(f"{tool.name}: {text}")
            replies[tool.name] = text
    return replies


if __name__ == "__main__":
    print(json.dumps(asyncio.run(call_all(sys.argv[1], json.loads(sys.argv[2]), sys.argv[3:]))))
