"""Loads a student's functions, whatever else the file does, and then runs the spec's driver."""

import os
import sys
import types

from loader import Source, names_of  # type: ignore[import-not-found, unused-ignore]

PRINTED = ".printed"


def set_prints_apart(path: str, driver: str) -> None:
    """Sends to the file whatever is printed from nearer to the student's code than to the driver's."""
    apart, write = open(PRINTED, "ab", buffering=0), sys.stdout.write
    folder = os.path.dirname(path) + os.sep

    def write_by_owner(text: str) -> int:
        frame: "types.FrameType | None" = sys._getframe().f_back
        while frame and frame.f_code.co_filename != driver:
            if frame.f_code.co_filename.startswith(folder) and isinstance(text, str):
                apart.write(text.encode(errors="replace"))
                return len(text)
            frame = frame.f_back
        return write(text)

    setattr(sys.stdout, "write", write_by_owner)


def load_unheard(path: str, driver: types.CodeType) -> types.ModuleType:
    """With no input to use up, and nowhere to print."""
    kept = [os.dup(0), os.dup(1)]
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    module: types.ModuleType = Source(path, names_of(driver)).load()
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
    is_apart = os.path.exists(PRINTED)
    if is_apart:
        set_prints_apart(path, driver)
    with open(driver, "rb") as file:
        code = compile(file.read(), driver, "exec")
    module = load_unheard(path, code)
    if is_apart:
        os.close(os.open(PRINTED, os.O_WRONLY | os.O_TRUNC))
    sys.modules.update(dict.fromkeys(module_names, module))
    # A variable of the student's, such as `sum`, must not hide what the driver needs.
    names = {name: value for name, value in vars(module).items() if getattr(value, "__module__", "") == "solution"}
    exec(code, {**names, "__name__": "__main__"})
