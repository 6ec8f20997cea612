"""Compares "cudafit find" with cuda.pathfinder on every name that pathfinder knows.

Run it with the Python of a virtual environment that has NVIDIA's wheels and cuda-pathfinder 1.8.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from cuda import pathfinder
from cuda.pathfinder._dynamic_libs.descriptor_catalog import DESCRIPTOR_CATALOG
from cuda.pathfinder._headers.header_descriptor_catalog import HEADER_DESCRIPTOR_CATALOG

CUDAFIT = Path(__file__).resolve().parent.parent / "cudafit"
Finder = Callable[[str], str | None]
KINDS: dict[str, tuple[list[str], Finder]] = {
    "lib": ([one.name for one in DESCRIPTOR_CATALOG], lambda name: pathfinder.load_nvidia_dynamic_lib(name).abs_path),
    "headers": ([one.name for one in HEADER_DESCRIPTOR_CATALOG], pathfinder.find_nvidia_header_directory),
    "static": (list(pathfinder.SUPPORTED_STATIC_LIBS), pathfinder.find_static_lib),
    "bitcode": (list(pathfinder.SUPPORTED_BITCODE_LIBS), pathfinder.find_bitcode_lib),
    "binary": (list(pathfinder.SUPPORTED_BINARY_UTILITIES), pathfinder.find_nvidia_binary_utility),
}


def theirs(find: Finder, name: str) -> str | None:
    try:
        return find(name)
    except RuntimeError:
        return None


def ours(kind: str, name: str) -> str | None:
    command = [str(CUDAFIT), "find", name, "--kind", kind, "--json"]
    ran = subprocess.run(command, env={**os.environ, "VIRTUAL_ENV": sys.prefix}, capture_output=True, check=False)
    answer = json.loads(ran.stdout)
    if answer["errors"]:
        sys.exit(answer["errors"][0]["message"])
    return answer.get("path")


def main() -> None:
    pairs = {(kind, name): (theirs(find, name), ours(kind, name)) for kind, (names, find) in KINDS.items() for name in names}
    different = {key: paths for key, paths in pairs.items() if paths[0] != paths[1]}
    for (kind, name), (their_path, our_path) in different.items():
        print(f"{kind} {name}: pathfinder {their_path}, cudafit {our_path}")
    found = sum(1 for their_path, _ in pairs.values() if their_path)
    print(f"{len(pairs) - len(different)} of {len(pairs)} names agree; pathfinder finds {found}")
    sys.exit(1 if different else 0)


if __name__ == "__main__":
    main()
