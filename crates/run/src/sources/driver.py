"""Loads a student's functions, whatever else the file does, and then runs the spec's driver."""

import os
import sys
import types

from loader import Source  # type: ignore[import-not-found, unused-ignore]


def load_unheard(path: str) -> types.ModuleType:
    """With no input to use up, and nowhere to print."""
    kept = [os.dup(0), os.dup(1)]
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    module: types.ModuleType = Source(path).load()
    sys.stdout.flush()
    for standard, file in enumerate(kept):
        os.dup2(file, standard)
    # `exit()` closes it.
    if sys.stdin.closed:
        sys.stdin = open(0, closefd=False)
    return module


def start(path: str, driver: str, *module_names: str) -> None:
    del sys.modules["loader"]
    sys.path[0] = os.path.dirname(path)
    module = load_unheard(path)
    sys.modules.update(dict.fromkeys(module_names, module))
    with open(driver, "rb") as file:
        code = compile(file.read(), driver, "exec")
    # A variable of the student's, such as `sum`, must not hide what the driver needs.
    names = {name: value for name, value in vars(module).items() if getattr(value, "__module__", "") == "solution"}
    exec(code, {**names, "__name__": "__main__"})
