"""The harness for Python, which runs a script many times in one interpreter. `mod.rs` has the messages."""

from __future__ import annotations

import builtins
import os
import sys

# Importing these would take longer than the tests do.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, ModuleType
    from typing import Any

REFUSED = -2
# These modules keep nothing from one run that would change another, or `Guard` sees to it.
HARMLESS_MODULES = """__future__ abc array bisect cmath collections copy dataclasses datetime decimal enum fractions functools
heapq itertools json math numbers operator random re statistics string sys textwrap typing unicodedata""".split()
# A source with all the words of one of these can reach the interpreter, or act as that ends.
RISKY_WORDS = [["modules"], ["__del__"], ["yield", "finally"], ["settrace"], ["setprofile"], ["__std"], ["__builtins__"], ["Context"]]


class Refusal(BaseException):
    """Stops a script that needs a process of its own."""


class Guard:
    """Watches one run of a script for anything that the next run could notice."""

    def __init__(self, folder: str) -> None:
        self.folder, self.has_refused, self.plain_load = folder, False, __import__
        self.depth, self.digits = sys.getrecursionlimit(), getattr(sys, "get_int_max_str_digits", int)()
        self.modules: dict[ModuleType, dict[str, Any]] = {sys: dict(vars(sys))}
        self.builtins = {**vars(builtins), "__import__": self.load, "open": self.open}

    def require(self, is_harmless: bool) -> None:
        if not is_harmless:
            self.has_refused = True
            raise Refusal

    def load(self, name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        package = name.split(".")[0]
        is_students = any(os.path.exists(f"{self.folder}/{package}{ending}") for ending in ("", ".py"))
        self.require(package in HARMLESS_MODULES and not is_students)
        module = __import__(name, *arguments, **keywords)
        self.modules.setdefault(module, dict(vars(module)))
        return module

    def watch_function(self) -> None:
        """Notes the harmless modules as a function imports them. It may import any other too."""

        def load(name: str, globals: Any = None, *arguments: Any, **keywords: Any) -> ModuleType:
            module = self.plain_load(name, globals, *arguments, **keywords)
            if globals and globals.get("__name__") == "solution" and name in HARMLESS_MODULES and module is not sys:
                self.modules.setdefault(module, dict(vars(module)))
            return module

        # The code that calls the function changes `sys` itself.
        del self.modules[sys]
        vars(builtins).update(__import__=load)

    def open(self, file: Any, *arguments: Any, **keywords: Any) -> Any:
        self.require(file in (0, "/dev/stdin"))
        return open(file, *arguments, **keywords)

    def restore(self) -> bool:
        """Undoes what many scripts change, and says whether that was all."""
        sys.setrecursionlimit(self.depth)
        getattr(sys, "set_int_max_str_digits", int)(self.digits)
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.Context())
        return not self.has_refused and all(vars(module) == names for module, names in self.modules.items())


def execute(code: CodeType, names: dict[str, Any], guard: Guard | None = None) -> int:
    """Runs the `code`, tells of any exception as Python does, and returns the exit code."""
    try:
        exec(code, names)
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 255
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        # The harness has frames and memory of its own.
        if guard and isinstance(error, (RecursionError, MemoryError)):
            guard.has_refused = True
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def nameless_file() -> int:
    file = os.open(".stream", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.remove(".stream")
    return file


def refill(file: int, standard: int, content: bytes) -> None:
    os.ftruncate(file, 0)
    os.pwrite(file, content, 0)
    os.lseek(file, 0, os.SEEK_SET)
    os.dup2(file, standard)


def lay_input(content: bytes, input_name: str, answer_name: str) -> list[str]:
    """Makes the folder ready for a run, and returns that run's arguments."""
    if answer_name and os.path.exists(answer_name):
        os.remove(answer_name)
    if input_name == "/":
        return [os.fsdecode(word) for word in content.split(b"\0")[:-1]]
    if input_name:
        with open(input_name, "wb") as file:
            file.write(content)
    return []


def fetch_answer(name: str) -> bytes:
    if not os.path.isfile(name):
        return b""
    with open(name, "rb") as file:
        return file.read()


def serve(path: str, run: Callable[[bool, list[int]], tuple[int, str]]) -> None:
    """Answers each request by a `run`, which is told whether to guard, and gives a status and a report."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    guard, input_name, answer_name = (os.fsdecode(requests.readline()[:-1]) for _ in range(3))
    files = [nameless_file() for _ in range(3)]
    codecs = [(stream.encoding, stream.errors) for stream in (sys.stdin, sys.stdout, sys.stderr)]
    sys.path[0] = os.path.dirname(path)
    for line in requests:
        length, *settings = map(int, line.split())
        content = requests.read(length)
        sys.argv = [path, *lay_input(content, input_name, answer_name)]
        streams: list[Any] = []
        for standard, (encoding, errors) in enumerate(codecs):
            refill(files[standard], standard, b"" if standard else content)
            streams.append(open(standard, "w" if standard else "r", encoding=encoding, errors=errors, newline="\n", closefd=False))
        sys.stdin, sys.stdout, sys.stderr = streams

        status, report = run(bool(guard), settings)
        for stream in streams:
            stream.close()
        output, said = (os.pread(file, os.fstat(file).st_size, 0) for file in files[1:])
        if answer_name:
            output = fetch_answer(answer_name)
        replies.write(f"reply {status} {len(output)} {len(said)} {len(report)}\n".encode() + output + said + report.encode())
        replies.flush()


def main(path: str) -> None:
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, path, "exec", dont_inherit=True)
    is_risky = any(all(word.encode() in source for word in words) for words in RISKY_WORDS)
    of_function = Guard("")

    def run(is_guarded: bool, _settings: list[int]) -> tuple[int, str]:
        # Only the script that starts the calls of a function is not guarded in full, and it goes by this name.
        if not is_guarded:
            if sys in of_function.modules:
                of_function.watch_function()
            status = execute(code, {"__name__": "harness"})
            return (status if of_function.restore() else REFUSED), ""
        if is_risky:
            return REFUSED, ""
        module = sys.modules["__main__"] = type(sys)("__main__")
        guard = Guard(os.path.dirname(path))
        vars(module).update(__file__=path, __builtins__=guard.builtins)
        status = execute(code, vars(module), guard)
        vars(module).clear()
        return (status if guard.restore() else REFUSED), ""

    serve(path, run)


if __name__ == "__main__":
    main(sys.argv[1])
