"""A headless Chromium with SwiftShader as its WebGPU adapter, and a server for the build for browsers."""

import contextlib
import functools
import http.server
import json
import os
import re
import subprocess
import threading
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common.programs import ROOT, Failure

FLAGS = [
    "--headless=new",
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def built_site() -> Path:
    return Path(subprocess.check_output(ROOT / "scripts/build-web", text=True).strip())


def ask(address: str, body: object, method: str = "POST") -> Any:
    request = urllib.request.Request(address, json.dumps(body).encode(), method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return json.load(answer)["value"]


class Chromium:
    def __init__(self, session: str, site: str) -> None:
        self.session, self.site = session, site

    def open(self, page: str) -> None:
        ask(f"{self.session}/url", {"url": f"{self.site}/{page}"})

    def evaluate(self, expression: str) -> Any:
        return ask(f"{self.session}/execute/sync", {"script": f"return {expression}", "args": []})

    def until(self, expression: str) -> Any:
        for _ in range(6000):
            if value := self.evaluate(expression):
                return value
            time.sleep(0.1)
        raise Failure(f"the page never had {expression}")

    def devtools(self, command: str, **parameters: object) -> Any:
        return ask(f"{self.session}/goog/cdp/execute", {"cmd": command, "params": parameters})

    def set_screen(self, width: int, height: int, scale: int = 1) -> None:
        """One with more than one pixel to a point is a phone's."""
        size = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.devtools("Emulation.setDeviceMetricsOverride", mobile=scale > 1, **size)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=scale > 1)


@contextlib.contextmanager
def opened_chromium(site: Path) -> Iterator[Chromium]:
    """It has a new profile, so nothing is cached."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
            address = f"http://127.0.0.1:{next(filter(None, ports))[1]}/session"
            # Chromium's sandbox does not start for root.
            flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
            wanted = {"goog:chromeOptions": {"args": flags}, "timeouts": {"script": 600_000}}
            session = f"{address}/{ask(address, {'capabilities': {'alwaysMatch': wanted}})['sessionId']}"
            try:
                yield Chromium(session, f"http://127.0.0.1:{server.server_port}")
            finally:
                ask(session, {}, "DELETE")
        finally:
            driver.terminate()
            server.shutdown()
