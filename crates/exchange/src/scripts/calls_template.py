"""CodeRunner's template for a function or a class. `template.rs` puts the settings and the tests before it."""

SIGNATURES: list[str]
IS_CLASS: bool
MAY_CHANGE: list[str]
ANY_ORDER: bool
ABSOLUTE: "float | None"
RELATIVE: "float | None"
COMPARE: str
IGNORE_CASE: bool
OWN_LANGUAGE: str
SECONDS: dict[str, float]
ALL_SECONDS: float
MESSAGES: dict[str, str]
LANGUAGE: str
ANSWER: str
TESTS: list[tuple[str, str]]
# The template starts here.
# A test's code is a call, written as in Python whatever the answer's language, and its expected output is
# one of these. For a class, there is a line for each call.
#     3                       it returns 3
#     None; xs = [1, 2, 3]    it returns nothing, and leaves `xs` so
#     None; prints "**\n"     it returns nothing, and prints this
#     raises ValueError
# In Python, a test may also be any other code, whose output is compared as text.
#
# The support files make the calls, in a process that never sees what is expected.

import ast
import contextlib
import json
import math
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

SEPARATOR = "#<ab@17943918#@>#"
MAX_BYTES, MAX_SHOWN = 32 << 20, 1000
# These exceptions are never an answer, since they tell of broken code or of a limit.
FATAL = set(
    "NameError ImportError SyntaxError EOFError RecursionError MemoryError VirtualMachineError LinkageError "
    "NullPointerException ReferenceError EngineError bad_alloc AttributeError".split()
)
# Java throws these by itself. They stand for no other exception of another language.
BAD_INDEX = ["ArrayIndexOutOfBoundsException", "StringIndexOutOfBoundsException", "NegativeArraySizeException"]
CONSTANTS = {"n": None, "t": True, "f": False}
DEADLINE = time.monotonic() + ALL_SECONDS - 2


class Set(list[Any]):
    """A set, whose items need not be hashable."""


class Dict(list[Any]):
    """A dictionary, as its pairs."""


class Other(str):
    """Any other value, by the name of its type."""


class Kind(NamedTuple):
    """A type, and those in its brackets."""

    name: str
    inner: list[Any]


class Call(NamedTuple):
    name: str
    parameters: list[tuple[str, Kind]]
    result: Kind
    arguments: list[Any]


TAGS = {list: "l", tuple: "u", Set: "e", Dict: "m"}
CONTAINERS: dict[str, Any] = {"list": list, "set": Set, "tuple": tuple, "dict": Dict}


def kind_of(node: Any, given: Any = None) -> Kind:
    """Of `list[int] | tuple[int, ...]`, it takes the type of the argument that is `given`."""
    if isinstance(node, ast.BinOp):
        return kind_of(node.right if isinstance(given, ast.Tuple) and isinstance(node.right, ast.Subscript) else node.left)
    if isinstance(node, ast.Subscript):
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return Kind(kind_of(node.value).name, [kind_of(part) for part in parts if ast.unparse(part) != "..."])
    return Kind(getattr(node, "id", "None"), [])


def value_of(node: Any) -> Any:
    if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        return CONTAINERS[type(node).__name__.lower()](map(value_of, node.elts))
    if isinstance(node, ast.Dict):
        return Dict(zip(map(value_of, node.keys), map(value_of, node.values)))
    text = ast.unparse(node)
    return Set() if text == "set()" else float(text) if text in ("inf", "-inf", "nan") else ast.literal_eval(node)


def shown(value: Any) -> str:
    if isinstance(value, Dict):
        return "{" + ", ".join(f"{shown(key)}: {shown(item)}" for key, item in value) + "}"
    if isinstance(value, (list, tuple)):
        items = ", ".join(map(shown, value))
        if isinstance(value, Set):
            return "{" + items + "}" if value else "set()"
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return f"<{value}>" if isinstance(value, Other) else json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def rank(value: Any) -> Any:
    """A key by which values of any types can be sorted."""
    if not isinstance(value, (list, tuple)):
        return type(value).__name__, 0 if value is None else value
    return type(value).__name__, sorted(map(rank, value)) if isinstance(value, (Set, Dict)) else list(map(rank, value))


def typed(value: Any, kind: Kind, is_loose: bool = True) -> Any:
    """Gives each number its type. Loosely, an array may stand for a tuple or a set."""
    own, wanted = type(value), CONTAINERS.get(kind.name)
    if own is int and kind.name == "float" and abs(value) < 1e308:
        return float(value)
    if own is float and kind.name == "int" and value.is_integer():
        return int(value)
    if is_loose and own is list and kind.name == "str" and all(type(item) is str and len(item) == 1 for item in value):
        return "".join(value)
    if is_loose and own is Dict and (wanted is tuple or (wanted is Set and not value)):
        value = wanted(item for _, item in value)
    if is_loose and own in (list, tuple) and wanted in (list, tuple, Set):
        value = wanted(value)
    if wanted is None or type(value) is not wanted:
        return value
    if wanted is Dict:
        # The keys of a JavaScript object are always text.
        if is_loose and kind.inner[0].name in ("int", "float", "bool"):
            with contextlib.suppress(ValueError):
                value = [(json.loads(key) if type(key) is str else key, item) for key, item in value]
        return Dict(typed(pair, Kind("tuple", kind.inner), is_loose) for pair in value)
    return wanted(typed(item, kind.inner[min(at, len(kind.inner) - 1)], is_loose) for at, item in enumerate(value))


def has_same_items(right: Any, own: Any) -> bool:
    """Sorting alone would pair off wrongly two floats that are within the tolerance of each other."""
    left = sorted(own, key=rank)
    for item in sorted(right, key=rank):
        at = next((at for at, other in enumerate(left) if is_same(item, other)), None)
        if at is None:
            return False
        del left[at]
    return not left


def is_same(right: Any, own: Any) -> bool:
    if type(right) is not type(own):
        return False
    if isinstance(right, (Set, Dict)):
        return has_same_items(right, own)
    if isinstance(right, (list, tuple)):
        return len(right) == len(own) and all(map(is_same, right, own))
    if isinstance(right, float) and math.isfinite(right):
        absolute, relative = (1e-6, 1e-6) if ABSOLUTE is RELATIVE is None else (ABSOLUTE or 0, RELATIVE or 0)
        return bool(abs(right - own) <= max(absolute, relative * abs(right)) * (1 + 1e-9))
    return shown(right) == shown(own)


def is_same_text(right: str, own: str) -> bool:
    def parts(text: str) -> list[Any]:
        text = text.lower() if IGNORE_CASE else text
        if COMPARE == "tokens":
            has_tolerance = not ABSOLUTE is RELATIVE is None
            return [float(word) if has_tolerance and re.fullmatch(r"-?\d+\.\d+", word) else word for word in text.split()]
        return [line.rstrip() for line in text.rstrip().split("\n")] if COMPARE == "lines" else [text]

    return is_same(parts(right), parts(own))


def words_of(value: Any) -> str:
    """A value as the support files read it."""
    if isinstance(value, (list, tuple)):
        items = [part for pair in value for part in pair] if isinstance(value, Dict) else value
        return f"{TAGS[type(value)]}{len(value)} " + "".join(map(words_of, items))
    if isinstance(value, str):
        return f"s{value.encode().hex()} "
    if value is None or isinstance(value, bool):
        return "n " if value is None else "t " if value else "f "
    return f"{'i' if isinstance(value, int) else 'd'}{value!r} "


def read(words: Iterator[str]) -> Any:
    word = next(words)
    tag, body = word[0], word[1:]
    if tag in "so":
        return (str if tag == "s" else Other)(bytes.fromhex(body).decode(errors="replace"))
    if tag in "id":
        return (int if tag == "i" else float)(body)
    if tag in CONSTANTS:
        return CONSTANTS[tag]
    container = {own: container for container, own in TAGS.items()}[tag]
    return container([(read(words), read(words)) if tag == "m" else read(words) for _ in range(int(body))])


def calls_in(code: str) -> list[Call]:
    """Gives none if the `code` is more than calls with plain values."""
    headings: dict[str, Any] = {text.split("(")[0]: ast.parse(f"def {text}: pass").body[0] for text in SIGNATURES}
    calls = []
    try:
        for statement in ast.parse(code).body:
            node = getattr(statement, "value")
            heading = headings[getattr(node.func, "attr", None) or node.func.id]
            if len(node.args) != len(heading.args.args):
                return []
            parameters = [(own.arg, kind_of(own.annotation, given)) for own, given in zip(heading.args.args, node.args)]
            arguments = [typed(value_of(own), kind) for own, (_, kind) in zip(node.args, parameters)]
            calls.append(Call(heading.name, parameters, kind_of(heading.returns), arguments))
    except (SyntaxError, ValueError, LookupError, AttributeError):
        return []
    return calls


def store(name: str, text: str) -> None:
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)


def build() -> list[str]:
    """Gives the command that answers calls, or ends with the compiler's messages."""
    if LANGUAGE == "python3":
        store("answer.py", ANSWER)
        checks, command = [[sys.executable, "-m", "py_compile", "answer.py"]], [sys.executable, "calls.py"]
    elif LANGUAGE == "javascript":
        store("answer.js", ANSWER)
        checks, command = [], ["node", "calls.cjs"]
    elif LANGUAGE == "java":
        text = re.sub(r"^\s*package [\w.]+;|\bpublic (?=(final |abstract )?(class|interface|enum|record) )", "", ANSWER, flags=re.M)
        start = max([found.end() for found in re.finditer(r"^\s*import .*?;", text, flags=re.M)], default=0)
        head = re.sub(r"//.*|/\*(?s:.*?)\*/", "", text[start:]).split("{")[0]
        has_class = re.search(r"\b(class|interface|enum|record)\b", head)
        store("Answer.java", text if has_class else text[:start] + " class Solution { " + text[start:] + "}")
        checks = [["javac", "-encoding", "UTF-8", "-d", ".", "Answer.java", "Calls.java", "Wire.java"]]
        command = ["java", "-Xss64m", "-Xmx256m", "-XX:+UseSerialGC", "-cp", ".", "gabarito.Calls"]
    else:
        is_c = LANGUAGE == "c"
        # C would not notice a call that does not fit the answer's declaration.
        store("answer." + LANGUAGE, ANSWER + ('#include <stdbool.h>\n#include "declared.h"\n' if is_c else ""))
        compiler = ["gcc", "-std=gnu17"] if is_c else ["g++", "-std=gnu++17"]
        compiler += ["-O2", "-w", "-o", "calls", "glue." + LANGUAGE, "calls.c", "-lm"]
        # An answer may leave out the usual headers, and in C it may add or drop a `const`.
        usual = ["-include", "usual.h", "-Dconst="] if is_c else ["-include", "usual.hpp"]
        checks, command = [compiler + usual, compiler], ["./calls"]
    errors = []
    for check in checks:
        done = subprocess.run(check, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        if done.returncode == 0:
            return command
        errors.append(done.stdout.decode(errors="replace"))
    return sys.exit(errors[0]) if errors else command


def run(command: list[str], request: str) -> tuple[str, str]:
    """Gives what the `command` prints, and why it ended if that was not well."""
    seconds = SECONDS[LANGUAGE]
    wall = min(3 * seconds + 1, DEADLINE - time.monotonic())
    if wall <= 0:
        return "", MESSAGES["not run"]

    def limit() -> None:
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds), math.ceil(seconds) + 1))

    store("request", request)
    with open("request", "rb") as given, tempfile.TemporaryFile(dir=".") as out, tempfile.TemporaryFile(dir=".") as errors:
        try:
            code = subprocess.run(command, stdin=given, stdout=out, stderr=errors, timeout=wall, preexec_fn=limit, check=False).returncode
        except subprocess.TimeoutExpired:
            code = -signal.SIGXCPU
        out.seek(0)
        errors.seek(0)
        ending = f"{errors.read(MAX_SHOWN).decode(errors='replace')}{signal.strsignal(-code) if code < 0 else ''}"
        ending = MESSAGES["time"] if code in (-signal.SIGXCPU, -signal.SIGKILL) else ending or MESSAGES["ended"]
        return out.read(MAX_BYTES).decode(errors="replace"), ending if code else ""


def can_change(kind: Kind) -> bool:
    return kind.name in ("list", "set", "dict") or any(map(can_change, kind.inner))


def judge(call: Call, expected: str, reply: Any) -> tuple[bool, str]:
    """Says whether the `reply` to a `call` is the `expected` one, and words it."""
    verdict, detail, arguments, printed = reply
    if verdict == "raised":
        trace, lineage, wanted = detail[0], detail[1:], expected.removeprefix("raises ")
        if FATAL.intersection(lineage) or wanted == expected:
            return False, f"raises {lineage[0]}\n{trace}"
        is_other_right = lineage[0] not in BAD_INDEX or wanted in ("IndexError", "out_of_range")
        return wanted in lineage if LANGUAGE == OWN_LANGUAGE else is_other_right, f"raises {lineage[0]}"
    if verdict != "returned":
        return False, f"{call.name}: {MESSAGES[verdict]}"

    def result(value: Any, is_loose: bool) -> Any:
        value = None if call.result.name == "None" else typed(value, call.result, is_loose)
        return sorted(value, key=rank) if ANY_ORDER and type(value) is list else value

    # The expected line becomes Python, which sets `_`, `prints` and the arguments that change.
    code = "None" if expected.startswith("raises ") else re.sub(r'; prints ("(?:[^"\\]|\\.)*")$', r"; prints = \1", expected)
    statements: list[Any] = ast.parse("_ = " + code).body
    right = {own.targets[0].id: value_of(own.value) for own in statements}
    is_loose = LANGUAGE != "python3"
    value = result(detail, is_loose)
    answer = result(right["_"], True)
    compare = has_same_items if ANY_ORDER and type(answer) is type(value) is list else is_same
    is_right, line = not expected.startswith("raises ") and compare(answer, value), shown(value)
    for at, ((name, kind), before) in enumerate(zip(call.parameters, call.arguments)):
        if can_change(kind) and name not in MAY_CHANGE:
            after = before if arguments[at:at + 1] in ([], [None]) else typed(arguments[at], kind, is_loose)
            is_right &= is_same(typed(right.get(name, before), kind), after)
            line += "" if is_same(before, after) else f"; {name} = {shown(after)}"
    only_prints = not IS_CLASS and not any(can_change(kind) for _, kind in call.parameters)
    if call.result.name == "None" and ("prints" in right or only_prints):
        is_right &= is_same_text(right.get("prints", ""), printed)
        line += f"; prints {shown(printed)}" if printed else ""
    return is_right, line


def output_of(command: list[str], code: str, expected: str) -> str:
    """Gives the `expected` output for a test that passes, so that CodeRunner sees no difference."""
    calls = calls_in(code.strip())
    if not calls and LANGUAGE != "python3":
        sys.exit(f"This test of the question is no call of {SIGNATURES}:\n{code}")
    if not calls:
        return "".join(run([sys.executable, "-"], f"{ANSWER}\n{code}\n"))
    kinds = ["new"] + ["method"] * len(calls) if IS_CLASS else ["function"] * len(calls)
    output, ending = run(command, words_of([[(kind, call.name, call.arguments) for kind, call in zip(kinds, calls)]]))
    words = iter(output.split())
    lines: list[str] = []
    for call, wanted in zip(calls, re.split(r"\s*\n", expected.strip())):
        try:
            reply = read(words)
            verdict, _, _, _ = reply
        except (StopIteration, ValueError, LookupError, TypeError, RecursionError):
            verdict = None
        # C has no way to raise an exception.
        if LANGUAGE == "c" and wanted.startswith("raises ") and verdict not in ("missing", "unfit"):
            return expected
        is_right, line = judge(call, wanted, reply) if verdict else (False, ending or MESSAGES["ended"])
        if not is_right:
            return "\n".join([*lines, line[:MAX_SHOWN] + " ?" * (line == wanted)])
        lines.append(wanted)
    return "\n".join([*lines, ending]) if ending else expected


def main() -> None:
    # This file holds the expected outputs.
    with contextlib.suppress(OSError, NameError):
        os.remove(__file__)
    getattr(sys, "set_int_max_str_digits", int)(0)
    command = build()
    outputs = [output_of(command, code, expected).replace(SEPARATOR, "") for code, expected in TESTS]
    sys.stdout.buffer.write(f"\n{SEPARATOR}\n".join(outputs).encode(errors="replace") + b"\n")


main()
