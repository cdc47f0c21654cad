"""Prints the licences of the crates that are linked into the binary, each text once."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path


def cargo(arguments: str) -> str:
    return subprocess.run(["cargo", *arguments.split()], check=True, capture_output=True, text=True).stdout


tree = cargo("tree --locked --package lifeloom --edges normal,no-proc-macro --prefix none")
linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
users: dict[str, list[str]] = defaultdict(list)
for package in json.loads(cargo("metadata --locked --format-version 1"))["packages"]:
    if package["source"] and (package["name"], f"v{package['version']}") in linked:
        files = sorted(Path(package["manifest_path"]).parent.iterdir())
        notices = [file for file in files if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
        texts = [file.read_text(errors="replace") for file in notices if file.is_file()]
        for text in texts or [f"Licensed under {package['license']}."]:
            users[text.strip()].append(f"{package['name']} {package['version']}")
for text, names in users.items():
    print(f"## {', '.join(names)}\n\n{text}\n")
