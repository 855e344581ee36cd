"""The real window on an X server of its own, for the scripts that press its keys."""

import mmap
import os
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from common.programs import Argument

XVFB = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]


@dataclass(frozen=True)
class Desktop:
    process: subprocess.Popen[bytes]
    # The working folder, the data folder and the settings' folder.
    home: Path
    environment: dict[str, str]
    # The server's screen, as an XWD file.
    screen: mmap.mmap

    def xdotool(self, words: str) -> str:
        command = ["xdotool", *words.split()]
        return subprocess.check_output(command, env=self.environment, timeout=300, text=True).strip()

    def title(self) -> str:
        return self.xdotool("getwindowfocus getwindowname")

    def colour_at(self, x: int, y: int) -> bytes:
        fields = struct.unpack_from(">20I", self.screen)
        start = fields[0] + 12 * fields[19] + y * fields[12] + 4 * x
        return self.screen[start : start + 3]

    def errors(self) -> str:
        return (self.home / "log").read_text()


@contextmanager
def opened_window(dihedra: Path, *flags: Argument) -> Iterator[Desktop]:
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen([*XVFB, "-fbdir", home], stdout=subprocess.PIPE) as server,
    ):
        assert server.stdout
        environment = os.environ | {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "WAYLAND_DISPLAY": "",
            "DIHEDRA_DATA_DIR": home,
            "DIHEDRA_CONFIG_DIR": home,
        }
        # With no bus, the file dialog is the window's own.
        environment.pop("DBUS_SESSION_BUS_ADDRESS", None)
        with Path(home, "log").open("w") as errors, Path(home, "Xvfb_screen0").open("rb") as file:
            command = [str(dihedra.resolve()), *map(str, flags)]
            process = subprocess.Popen(command, env=environment, cwd=home, stderr=errors)
            screen = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        try:
            desktop = Desktop(process, Path(home), environment, screen)
            desktop.xdotool("search --sync --onlyvisible --name gen.*dihedra windowfocus --sync")
            yield desktop
        finally:
            process.kill()
            process.wait()
            server.terminate()
