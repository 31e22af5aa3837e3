"""The harness for Python. `wire.rs` has the messages."""

from __future__ import annotations

import io
import os
import sys

from loader import Source, plain  # type: ignore[import-not-found, unused-ignore]

# Importing these would take longer than the tests do.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

MAX_VALUES, MAX_DEPTH, MAX_BYTES, MAX_BITS = 1_000_000, 30, 8 << 20, 330_000
MAX_FRAMES = 12
CONTAINERS: dict[str, Any] = {"l": list, "u": tuple, "e": set}
CONSTANTS = {"n": None, "t": True, "f": False}
# What the interpreter was like before any of the student's code ran.
FIRST_MODULES, FIRST_DEPTH = set(sys.modules), sys.getrecursionlimit()

# What `loader_of` gave, for each set of names that a request has called.
loaders: dict[frozenset[str], tuple[Callable[[], object], dict[str, BaseException]]] = {}


def read(words: Iterator[str]) -> Any:
    word = next(words)
    tag, body = word[0], word[1:]
    if tag == "i":
        return int(body)
    if tag == "s":
        return bytes.fromhex(body).decode()
    if tag == "d":
        return float(body)
    if tag == "m":
        return dict([(read(words), read(words)) for _ in range(int(body))])
    if tag in CONTAINERS:
        return CONTAINERS[tag]([read(words) for _ in range(int(body))])
    return CONSTANTS[tag]


class TooLarge(Exception):
    pass


def text(tag: str, content: str) -> str:
    return tag + str.encode(content, "utf-8", "replace").hex()


def written(whole: object) -> str:
    """A value that has no end, or too many items, is replaced by a word that says so."""
    words: list[str] = []
    size = 0

    def write(value: Any, around: tuple[int, ...]) -> None:
        nonlocal size
        kind = type(value)
        if kind is int and -1 << 63 < value < 1 << 63:
            words.append(f"i{value}")
        elif value is None or kind is bool:
            words.append("n" if value is None else "t" if value else "f")
        elif issubclass(kind, str):
            size += len(value)
            if size > MAX_BYTES:
                raise TooLarge("too large")
            words.append(text("s", value))
        elif issubclass(kind, (list, tuple, set, frozenset, dict)):
            if id(value) in around:
                raise TooLarge(f"{kind.__name__} that holds itself")
            if len(words) + len(value) > MAX_VALUES or len(around) > MAX_DEPTH:
                raise TooLarge("too large")
            tag = "l" if isinstance(value, list) else "u" if isinstance(value, tuple) else "m" if isinstance(value, dict) else "e"
            words.append(f"{tag}{len(value)}")
            around += (id(value),)
            for item in [part for entry in value.items() for part in entry] if tag == "m" else value:
                write(item, around)
        elif issubclass(kind, int):
            size += value.bit_length() // 3
            if size > MAX_BYTES or value.bit_length() > MAX_BITS:
                raise TooLarge("too large")
            words.append("i" + int.__repr__(value))
        elif kind.__module__ == "numpy" and hasattr(value, "item") and not value.shape:
            write(value.item(), around)
        elif kind.__name__ in ("Fraction", "Decimal") and abs(float(value)) < 1e300 and value == int(value):
            write(int(value), around)
        elif issubclass(kind, float) or kind.__name__ in ("Fraction", "Decimal"):
            words.append(f"d{float(value)!r}")
        else:
            words.append(text("o", kind.__name__))

    try:
        write(whole, ())
    except TooLarge as why:
        return text("o", str(why))
    return " ".join(words)


class Screen(io.BytesIO):
    """Keeps the start of what is printed."""

    def write(self, data: Any) -> int:
        return super().write(data) if self.tell() < MAX_BYTES // 8 else len(data)

    def close(self) -> None:
        pass

    def take(self) -> str:
        printed = self.getvalue().decode("utf-8", "replace")
        self.seek(0)
        self.truncate()
        return printed


def spelt(name: str, names: list[str]) -> str:
    """Finds `name` among the `names`, in snake_case or in camelCase."""
    alike = [own for own in names if plain(own) == plain(name)]
    return name if name in alike else "".join(alike[:1])


def own_names(names: dict[str, Any]) -> list[str]:
    return [name for name, value in names.items() if getattr(value, "__module__", "") == "solution" and name[0] != "_"]


def find(kind: str, name: str, names: dict[str, Any], instance: object) -> Callable[..., Any] | list[str]:
    """Gives what is to be called, or else the names that there are in its place."""
    if kind == "method":
        own = name if hasattr(type(instance), name) else spelt(name, dir(type(instance)))
        if isinstance(getattr(type(instance), own, None), property):
            return lambda: getattr(instance, own)
        return (lambda *arguments: getattr(instance, own)(*arguments)) if own else own_names(dict(vars(type(instance))))
    found = names.get(name) or names.get(spelt(name, list(names)))
    if callable(found):
        return found  # type: ignore[no-any-return]
    for holder in [names[own] for own in own_names(names) if isinstance(names[own], type) and kind == "function"]:
        if own := spelt(name, list(vars(holder))):
            needs_object = not isinstance(vars(holder)[own], (staticmethod, classmethod))
            return lambda *arguments: getattr(holder() if needs_object else holder, own)(*arguments)
    return own_names(names)


def told(error: BaseException) -> list[str]:
    """Gives the exception as Python would print it, and then the names of its classes."""
    frames, trace = [], error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        frames.append(f'  File "{code.co_filename}", line {trace.tb_lineno}, in {code.co_name}\n')
        trace = trace.tb_next
    last = type(error).__name__ + (f": {str(error)[:1000]}" if str(error) else "")
    return [f"Traceback (most recent call last):\n{''.join(frames[-MAX_FRAMES:])}{last}\n", *(own.__name__ for own in type(error).__mro__)]


def explained(reply: tuple[str, Any], name: str, failures: dict[str, BaseException]) -> tuple[str, Any]:
    """Where a name is not defined since its statement failed, tells of that failure instead."""
    kind, detail = reply
    for own, failure in failures.items():
        is_cause = plain(own) == plain(name) if kind == "missing" else kind == "raised" and f"NameError: name '{own}' " in detail[0]
        if is_cause:
            return "raised", [*told(failure), "NameError"]
    return reply


def answer(calls: list[tuple[str, str, list[object]]], load: Callable[[], Any], failures: dict[str, BaseException], send: Callable[[str], object]) -> None:
    screen = Screen()
    sys.stdout = stream = io.TextIOWrapper(screen, encoding="utf-8", errors="replace", newline="\n")
    names, instance = vars(load()), None
    stream.flush()
    screen.take()
    for kind, name, arguments in calls:
        reply: tuple[str, object]
        try:
            function = find(kind, name, names, instance)
            reply = ("missing", function) if isinstance(function, list) else ("returned", function(*arguments))
        except Exception as error:
            reply = ("raised", told(error))
        reply = explained(reply, name, failures)
        if kind == "new" and reply[0] == "returned":
            instance, reply = reply[1], ("returned", None)
        stream.flush()
        send(" ".join(["u4", *map(written, reply), f"l{len(arguments)}", *map(written, arguments), text("s", screen.take()), ""]))
        if reply[0] == "missing" or (kind == "new" and instance is None):
            break


def read_request() -> Any:
    # Python itself would refuse a number of more than 4,300 digits.
    getattr(sys, "set_int_max_str_digits", int)(0)
    return read(iter(sys.stdin.buffer.read().decode().split()))


def serve(tests: Any, load: Callable[[], Any], failures: dict[str, BaseException], replies: int) -> None:
    with open(replies, "w", encoding="ascii", closefd=False) as out:
        for number, calls in enumerate(tests):
            answer(calls, load, failures, out.write)
            out.write(f"i{number} ")
            out.flush()


def answer_as_driver() -> None:
    """Answers for a solution that has been loaded already, with probes in it."""
    serve(read_request(), lambda: sys.modules["solution"], {}, 1)


def loader_of(path: str, called: frozenset[str]) -> tuple[Callable[[], object], dict[str, BaseException]]:
    """Gives what loads the student's file anew for these names, and the failures of its statements."""
    sys.modules.pop("loader", None)
    folder, source = os.path.dirname(path), Source(path, called)

    def load() -> object:
        """The student's other files are loaded anew too."""
        sys.path[0] = folder
        source.failures.clear()
        sys.setrecursionlimit(FIRST_DEPTH)
        for name in sys.modules.keys() - FIRST_MODULES:
            if str(getattr(sys.modules[name], "__file__", "")).startswith(folder):
                del sys.modules[name]
        return source.load()

    return load, source.failures


def answer_request(path: str) -> None:
    """The harness that shares a process calls this for each request."""
    tests, replies, nowhere = read_request(), os.dup(1), os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1):
        os.dup2(nowhere, standard)
    os.close(nowhere)
    called = frozenset(name for calls in tests for _, name, _ in calls)
    if called not in loaders:
        loaders[called] = loader_of(path, called)
    serve(tests, *loaders[called], replies)
    os.close(replies)


def main(path: str) -> None:
    answer_request(path)
    sys.stderr.flush()
    # A thread that the student has left running must not keep the process.
    os._exit(0)
