"""Compares an output with the right one, as `[output]` does in Gabarito."""

import json
import re
import zlib
from fractions import Fraction
from typing import Any, Dict, List, Optional

RULES: Dict[str, Any] = json.loads("{}")
ACCEPTED, SPACING, WRONG = "accepted", "presentation-error", "wrong-answer"
# A longer exponent could take all the memory.
NUMBER = re.compile(rb"[+-]?(?=\.?\d)\d{0,2000}(?:\.(\d{0,2000}))?(?:[eE]([+-]?0*\d{1,3}))?")


def is_close(wanted: bytes, found: bytes) -> bool:
    parts = NUMBER.fullmatch(wanted)
    if not parts or not NUMBER.fullmatch(found):
        return False
    if not RULES["tolerate_integers"] and not re.search(rb"[.eE]", wanted):
        return False
    right = Fraction(wanted.decode())
    tolerances = []
    if RULES["absolute"] is not None:
        tolerances.append(Fraction(RULES["absolute"]))
    if RULES["relative"] is not None:
        tolerances.append(Fraction(RULES["relative"]) * abs(right))
    if RULES["last_digit"]:
        places = len(parts.group(1) or b"") - int(parts.group(2) or 0)
        tolerances.append(Fraction(10) ** -places)
    return any(abs(Fraction(found.decode()) - right) <= tolerance for tolerance in tolerances)


def is_right(wanted: bytes, found: bytes) -> bool:
    return wanted == found or (RULES["ignore_case"] and wanted.lower() == found.lower()) or is_close(wanted, found)


def spacing(text: bytes) -> Optional[bytes]:
    """The white space that counts, with a mark for each word."""
    if RULES["compare"] == "tokens":
        return None
    if RULES["compare"] == "lines":
        text = b"\n".join(line.rstrip() for line in text.rstrip().split(b"\n"))
    if RULES["ignore_final_newline"] and text.endswith(b"\n"):
        text = text[:-1]
    return re.sub(rb"\S+", b"w", text)


def compare_with(expected: bytes, variants: List[bytes], actual: bytes) -> str:
    """Each word may also be the one that a variant has in its place."""
    if expected == actual:
        return ACCEPTED
    wanted = expected.split()
    found = actual.split()
    choices = zip(wanted, *(variant.split() for variant in variants))
    if len(wanted) == len(found) and all(any(is_right(word, own) for word in words) for words, own in zip(choices, found)):
        return ACCEPTED if spacing(expected) == spacing(actual) else SPACING
    if RULES["compare"] != "tokens" and b"".join(wanted) == b"".join(found):
        return SPACING
    return WRONG


def compare(given: bytes, expected: bytes, actual: bytes) -> str:
    """The best verdict that `actual` gets against the right answers to the input `given`."""
    further = RULES["further_answers"].get(f"{zlib.crc32(given)} {len(given)}", {})
    others, variants = ([text.encode("latin-1") for text in further.get(kind, [])] for kind in ("alternatives", "variants"))
    verdicts = [compare_with(expected, variants, actual), *(compare_with(other, [], actual) for other in others)]
    return min(verdicts, key=[ACCEPTED, SPACING, WRONG].index)
