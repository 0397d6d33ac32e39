"""Times `research` against a registry and a GitHub on loopback that take 50 ms for each reply.

Usage: research.py BINARY. It passes or fails nothing.
"""

import json
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PACKAGES = 500
LATENCY_SECONDS = 0.05
VERSIONS = [f"1.{minor}.0" for minor in range(50)]


def document(path: str) -> object:
    service, name, *_ = path.strip("/").split("/")
    repository = f"https://github.com/acme/{name}"
    replies: dict[str, object] = {
        "npm": {
            "name": name,
            "dist-tags": {"latest": VERSIONS[-1]},
            "versions": {version: {"repository": repository} for version in VERSIONS},
        },
        "simple": {"files": [{"filename": f"{name}-{version}.tar.gz"} for version in VERSIONS]},
        "pypi": {"info": {"name": name, "version": VERSIONS[-1], "project_urls": {"Source": repository}}},
        "github": [{"tag_name": f"v{version}"} for version in VERSIONS],
    }
    return replies[service]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        time.sleep(LATENCY_SECONDS)
        body = json.dumps(document(self.path)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def measure(url: str, file: str, content: str) -> None:
    with tempfile.TemporaryDirectory() as repo, tempfile.TemporaryDirectory() as home:
        Path(repo, file).write_text(content)
        services = [f"--npm-registry={url}/npm", f"--pypi-index={url}/simple", f"--github-api={url}/github"]
        command = [sys.argv[1], "research", repo, "--no-exec", "--format=json", *services]
        for state in ("empty store", "full store"):
            started = time.perf_counter()
            printed = subprocess.check_output(command, env={"HOME": home})
            seconds, manifest = time.perf_counter() - started, json.loads(printed)
            resolved, requests = manifest["summary"]["resolvedPackageCount"], manifest["cache"]["missCount"]
            lead = f", {requests * LATENCY_SECONDS / seconds:.0f} times as fast as one at a time" if requests else ""
            print(f"{file:17} {state:12} {resolved} resolved with {requests} requests in {seconds:.2f} s{lead}")


def main() -> None:
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url, names = f"http://127.0.0.1:{server.server_port}", [f"p{number}" for number in range(PACKAGES)]
    measure(url, "package.json", json.dumps({"dependencies": dict.fromkeys(names, "1")}))
    measure(url, "requirements.txt", "\n".join(names))


if __name__ == "__main__":
    main()
