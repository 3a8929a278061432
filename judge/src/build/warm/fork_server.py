"""Runs the source in the first argument as `__main__`, in a fork of this interpreter for each input.

exec/fork_server.rs has the protocol. Whatever goes wrong here, the source is started cold.
"""

import _thread
import atexit
import gc
import os
import sys

SOCKET = 198
# Loading these does nothing that a program could tell from loading them itself.
PRELOADED = [
    "array",
    "bisect",
    "collections",
    "copy",
    "dataclasses",
    "decimal",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "math",
    "operator",
    "random",
    "re",
    "string",
    "typing",
]


def preload(names: "tuple[str, ...]", folder: str) -> None:
    loaded_before = set(sys.modules)
    # `os.wait4` needs `resource`.
    for name in ["resource", *(name for name in PRELOADED if name in names)]:
        __import__(name)
    loaded = {name.partition(".")[0] for name in set(sys.modules) - loaded_before}
    if any(entry.partition(".")[0] in loaded for entry in os.listdir(folder)):
        sys.exit("a file beside the source takes the place of a module")


def reply(*numbers: int) -> None:
    os.write(SOCKET, b"".join(number.to_bytes(8, sys.byteorder) for number in numbers))


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve() -> None:
    """Returns in each child."""
    # The collector then leaves these objects alone, so that a child need not copy their pages.
    gc.freeze()
    reply(0, 0, 0)
    while os.read(SOCKET, 1):
        child = os.fork()
        if child == 0:
            os.close(SOCKET)
            os.setpgid(0, 0)
            return
        _, status, usage = os.wait4(child, 0)
        if has_children():
            break
        reply(status, round((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss)
    os._exit(1)


def new_main(source: str) -> "dict[str, object]":
    """Returns the globals of a module that takes the place of this one."""
    module = type(sys)("__main__")
    vars(module).update(
        __annotations__={},
        __builtins__=sys.modules["builtins"],
        __cached__=None,
        __file__=source,
        __loader__=sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", source),
    )
    sys.modules["__main__"] = module
    return vars(module)


def exit_work() -> "tuple[int, int, int]":
    """Counts what an ordinary exit sees to: threads, `atexit` functions and modules."""
    return _thread._count(), atexit._ncallbacks(), len(sys.modules)


def exit_quickly() -> None:
    """An ordinary exit also frees all modules, which takes longer than most runs.

    Returns if that is needed after all.
    """
    for stream in (sys.stdout, sys.stderr):
        if stream and not getattr(stream, "closed", False):
            stream.flush()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    # A file that the program left open is written out when it is freed.
    del sys.modules["__main__"]
    gc.collect()
    # These are the objects made since the fork. Another module may still hold such a file.
    if any(hasattr(type(kept), "__del__") for kept in gc.get_objects()):
        return
    for stream in (sys.stdout, sys.stderr):
        if stream and not stream.closed:
            stream.flush()
    os._exit(0)


def main() -> None:
    sys.argv = sys.argv[1:]
    source = sys.argv[0]
    folder = os.path.dirname(os.path.realpath(source))
    with open(source, "rb") as file:
        code = compile(file.read(), source, "exec", dont_inherit=True)
    preload(code.co_names, folder)
    if not getattr(sys.flags, "safe_path", sys.flags.isolated):
        sys.path[0] = folder
    # This module and this function stay on the stack, below the program.
    sys.setrecursionlimit(sys.getrecursionlimit() + 2)
    work_before = exit_work()
    serve()
    try:
        exec(code, new_main(source))  # noqa: S102 (running the source is the purpose)
    except SystemExit as request:
        if request.code is not None and not (isinstance(request.code, int) and request.code == 0):
            raise
    if exit_work() == work_before:
        exit_quickly()


main()
