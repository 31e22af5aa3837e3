"""Accepts what VPL's evaluator would. Each answer is one `output=` value of the cases file."""

import re
import sys
from pathlib import Path
from typing import List

TOLERANCE = 0.0001
NUMBER = rb"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
WORD = rb"[0-9a-z\x80-\xff]+"
CLASSES = {
    b"alnum": rb"0-9A-Za-z", b"alpha": rb"A-Za-z", b"blank": rb" \t", b"cntrl": rb"\x00-\x1f\x7f",
    b"digit": rb"0-9", b"graph": rb"!-~", b"lower": rb"a-z", b"print": rb" -~",
    b"punct": rb"!-/:-@\[-`{-~", b"space": rb"\s", b"upper": rb"A-Z", b"xdigit": rb"0-9A-Fa-f",
}


def translated(pattern: bytes, is_by_line: bool) -> bytes:
    """A POSIX extended regular expression as Python writes it."""

    def member(part: "re.Match[bytes]") -> bytes:
        return CLASSES[part[1]] if part[1] else re.escape(part[0])

    def token(part: "re.Match[bytes]") -> bytes:
        if part[2]:
            members = re.sub(rb"\[:(\w+):\]|[^-]", member, part[2])
            return b"[" + (part[1] + b"\\n" if part[1] and is_by_line else part[1]) + members + b"]"
        if part[0] == b"$":
            return b"$" if is_by_line else rb"\Z"
        # The C library knows only these escapes, and takes any other character as itself.
        letter = part[0][1:]
        return rb"\b" if letter in b"<>" else part[0] if letter in b"wWsSbB123456789" else re.escape(letter)

    return re.sub(rb"\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]|\\.|\$", token, pattern, flags=re.S)


def is_same_number(wanted: bytes, found: bytes) -> bool:
    if re.fullmatch(rb"[+-]?\d+", wanted):
        return bool(re.fullmatch(rb"[+-]?\d{1,4000}", found)) and int(wanted) == int(found)
    return abs(float(wanted) - float(found)) < TOLERANCE * (abs(float(wanted)) or 1)


def last(items: List[bytes], count: int) -> List[bytes]:
    return items[max(0, len(items) - count):]


def accepts(value: bytes, output: bytes) -> bool:
    value = value.strip()
    exact = re.fullmatch(rb'(\*?)\s*"(.*)"', value, re.S)
    if exact:
        texts = (exact[2],) if exact[2].endswith(b"\n") else (exact[2], exact[2] + b"\n")
        return output.endswith(texts) if exact[1] else output in texts
    pattern = re.fullmatch(rb"/(.+)/([^/]*)", value, re.S)
    if pattern:
        flags = (re.I if b"i" in pattern[2] else 0) | (re.M if b"m" in pattern[2] else re.S)
        return bool(re.search(translated(pattern[1], b"m" in pattern[2]), output, flags))
    if all(re.fullmatch(NUMBER, word) for word in value.lstrip(b"*").split()):
        wanted, found = re.findall(NUMBER, value), re.findall(NUMBER, output)
        if value.startswith(b"*"):
            found = last(found, len(wanted))
        return len(wanted) == len(found) and all(map(is_same_number, wanted, found))
    words = re.findall(WORD, value.lower())
    return last(re.findall(WORD, output.lower()), len(words)) == words


def main() -> None:
    answer, output = Path(sys.argv[2]).read_bytes(), sys.stdin.buffer.read()
    # Gabarito tries a checker on the answer itself.
    sys.exit(42 if output == answer or accepts(answer[len("output="):], output) else 43)


main()
