#!/usr/bin/env python3
"""Fails if files of the library import each other in a circle, or import through lib.rs."""

import graphlib
import re
import sys
from pathlib import Path
from typing import Iterator

SOURCE = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent / "src")
Module = tuple[str, ...]


def module_of(file: Path) -> Module:
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def paths_in(file: Path) -> Iterator[str]:
    """What the file imports, or names by a path, outside its comments and its tests."""
    code = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
    # A visibility imports nothing, and a macro's `$crate` paths belong to those that use it.
    code = re.sub(r"//.*|pub\(in [\w:]+\)|\$crate[\w:]+", "", code)
    # Within a module that the file has inline, `super` is the file itself.
    inline = re.compile(r"^(pub\S* )?mod \w+ \{.*?^\}", re.MULTILINE | re.DOTALL)
    code = inline.sub(lambda module: module[0].replace("super::", "self::"), code)
    imports = re.compile(r"\buse ([^;]+);")
    yield from re.findall(r"\b(?:crate|super)(?:::\w+)+", imports.sub("", code))
    # Spreads the innermost braces first: a::{b, c} is a::b, a::c.
    group = re.compile(r"([\w:]*)\{([^{}]*)\}")
    for tree in imports.findall(code):
        while found := group.search(tree):
            members = [found[1] + name.strip() for name in found[2].split(",") if name.strip()]
            tree = tree.replace(found[0], ",".join(members))
        yield from tree.split(",")


def module_named(path: str, within: Module, modules: set[Module]) -> Module:
    """The last module along the path. That of another crate leaves it at `within`."""
    for word in path.split("::"):
        if word == "crate":
            within = ()
        elif word == "super":
            within = within[:-1]
        elif within + (word,) in modules:
            within += (word,)
        else:
            break
    return within


def main() -> None:
    files = {module_of(file): file for file in SOURCE.rglob("*.rs")}
    imported = {
        module: {module_named(path, module, set(files)) for path in paths_in(file)} - {module}
        for module, file in files.items()
    }
    for module, others in imported.items():
        if () in others:
            sys.exit(f"{files[module]} imports through lib.rs; name the module that has the item")
    try:
        graphlib.TopologicalSorter(imported).prepare()
    except graphlib.CycleError as error:
        sys.exit("a circle of imports: " + " <- ".join(str(files[one]) for one in error.args[1]))


if __name__ == "__main__":
    main()
