"""Prints, as JSON, which of the user's files a source imports. It runs none of them.

Arguments: the source, and then the other folders that are searched for modules.
"""

from __future__ import annotations

import ast
import json
import os
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder

STANDARD_NAMES: frozenset[str] = getattr(sys, "stdlib_module_names", frozenset())
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


def parse(path: str) -> ast.Module:
    """A file that cannot be parsed imports nothing; running it will say why."""
    try:
        with open(path, "rb") as file:
            return ast.parse(file.read())
    except (OSError, SyntaxError, ValueError, RecursionError):
        return ast.parse("")


def called_name(node: ast.AST) -> str:
    if not isinstance(node, ast.Call):
        return ""
    return str(getattr(node.func, "id", None) or getattr(node.func, "attr", ""))


def imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each dotted name that may be a module, with its number of leading dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield 0, alias.name
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.level, ".".join(filter(None, [node.module, alias.name]))
        elif isinstance(node, ast.Call) and called_name(node) in ("import_module", "__import__"):
            for argument in node.args[:1]:
                if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
                    yield 0, argument.value


def find(name: str, folders: list[str]) -> list[str]:
    """The files that importing `name` runs: those of its packages, and its own."""
    files = []
    for part in name.split("."):
        spec = PathFinder.find_spec(part, folders)
        if spec is None:
            break
        if spec.origin and spec.has_location:
            files.append(spec.origin)
        folders = list(spec.submodule_search_locations or [])
    return files


def top_level(node: ast.AST) -> Iterator[ast.AST]:
    """All that runs as soon as the file does."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, DEFINITIONS):
            yield child
            yield from top_level(child)


def is_inert(path: str) -> bool:
    """Whether it has no `__main__` guard, and neither prints nor calls `main` when it is run."""
    name = os.path.splitext(os.path.basename(path))[0]
    for node in top_level(parse(path)):
        if isinstance(node, ast.Constant) and node.value == "__main__":
            return False
        if called_name(node) in ("print", "write", "input", "main"):
            return False
        # Who imports `math` hardly means the file beside it, unless that only defines things.
        if name in STANDARD_NAMES and isinstance(node, ast.Expr) and called_name(node.value):
            return False
    return True


def main() -> None:
    source = os.path.realpath(sys.argv[1])
    search_path = [os.path.dirname(source), *sys.argv[2:]]
    seen, pending, unresolved = {source}, [source], set()
    while pending:
        path = pending.pop()
        for dots, name in imports(parse(path)):
            parts = name.split(".")
            if dots:
                files = find(name, [os.path.normpath(os.path.join(path, *[".."] * dots))])
            elif parts[0] in sys.builtin_module_names:
                continue
            else:
                files = find(name, search_path)
            if not files and parts[0] not in STANDARD_NAMES:
                unresolved.update(parts)
            for file in files:
                if os.path.realpath(file) not in seen:
                    seen.add(os.path.realpath(file))
                    pending.append(file)
    modules = sorted(seen - {source})
    answer = {
        "modules": modules,
        "unresolved": sorted(unresolved),
        "is_inert": is_inert(sys.argv[1]),
    }
    print(json.dumps(answer))


main()
