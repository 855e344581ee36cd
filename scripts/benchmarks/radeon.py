"""Has Mesa's AMD driver compile a shader for an absent Radeon RX 6900 XT, and reads the assembly."""

import os
import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from common.programs import Failure

CARD = {
    "VK_ICD_FILENAMES": "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json",
    "RADV_FORCE_FAMILY": "navi21",
    "RADV_PERFTEST": "cswave32",
    "RADV_DEBUG": "nocache",
}

# SPIR-V's numbers for instructions, and Vulkan's for kinds of descriptor.
TYPE_IMAGE, TYPE_POINTER, VARIABLE, DECORATE = 25, 32, 59, 71
BINDING_DECORATION, UNIFORM_STORAGE = 33, 2
UNIFORM_BUFFER, STORAGE_BUFFER = 6, 7


@dataclass(frozen=True)
class Cost:
    """Vector instructions in the longest loop and outside it, and the loop's uses of shared memory."""

    in_loop: int
    outside_loop: int
    lane_swaps: int
    registers: int
    spilled: int
    # The vector instructions in each of its loops.
    loops: list[int]

    @property
    def instructions(self) -> int:
        return self.in_loop + self.outside_loop


def built_compiler(folder: Path) -> Path:
    compiler, source = folder / "compile_shader", Path(__file__).with_name("compile_shader.c")
    subprocess.run(["cc", "-O1", "-o", compiler, source, "-lvulkan"], check=True)
    return compiler


def bindings(code: bytes) -> list[str]:
    """Each binding of a SPIR-V module, as BINDING:DESCRIPTOR_TYPE."""
    words, at, instructions = struct.unpack(f"<{len(code) // 4}I", code), 5, []
    while at < len(words):
        instructions.append((words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]))
        at += words[at] >> 16
    numbers = {
        args[0]: args[2] for op, args in instructions if op == DECORATE and args[1] == BINDING_DECORATION
    }
    # An image's operand is 1 if it is sampled and 2 for storage. Their descriptors are 2 and 3.
    images = {args[0]: args[6] + 1 for op, args in instructions if op == TYPE_IMAGE}
    pointees = {args[0]: args[2] for op, args in instructions if op == TYPE_POINTER}

    def kind(pointer: int, storage: int) -> int:
        return int(
            images.get(pointees[pointer], UNIFORM_BUFFER if storage == UNIFORM_STORAGE else STORAGE_BUFFER)
        )

    variables = [args for op, args in instructions if op == VARIABLE and args[1] in numbers]
    return [f"{numbers[args[1]]}:{kind(args[0], args[2])}" for args in variables]


def loops_in(lines: list[str]) -> list[list[str]]:
    labels = {line.rstrip(":"): at for at, line in enumerate(lines) if re.fullmatch(r"BB\d+:", line)}
    branches = ((re.match(r"s_c?branch\w* (BB\d+)", line), at) for at, line in enumerate(lines))
    jumps = [(labels.get(branch[1], at), at) for branch, at in branches if branch]
    # A loop ends at the last jump back to its start.
    ends = {start: end for start, end in jumps if start < end}
    return [lines[start : end + 1] for start, end in ends.items()]


def vector_instructions(lines: list[str]) -> int:
    return sum(line.startswith("v_") for line in lines)


def cost_of(compiler: Path, shader: Path) -> Cost:
    command = [str(compiler), str(shader), *bindings(shader.read_bytes())]
    done = subprocess.run(command, env=os.environ | CARD, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Failure(f"the AMD driver did not compile the shader: {done.stderr.strip()}")
    lines = [line.strip() for line in done.stdout.splitlines()]
    statistics = dict(re.findall(r"(?m)^stat (.+): (\d+)$", done.stdout))
    loops = loops_in(lines)
    loop = max(loops, key=len, default=[])
    in_loop = vector_instructions(loop)
    return Cost(
        in_loop=in_loop,
        outside_loop=vector_instructions(lines) - in_loop,
        lane_swaps=sum(line.startswith("ds_") for line in loop),
        registers=int(statistics["VGPRs"]),
        spilled=int(statistics["Spilled VGPRs"]),
        loops=[vector_instructions(loop) for loop in loops],
    )
