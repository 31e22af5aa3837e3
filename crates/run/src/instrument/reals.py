"""Runs a Python solution in other arithmetics. `arithmetic.rs` says what each does.

`reals.py SOLUTION [DRIVER MODULE]` answers the requests on standard input, as `probes.py` does.
"""

from __future__ import annotations

import ast
import copy
import math
import sys
from array import array
from collections.abc import Callable, Iterable
from typing import Any

import probes  # type: ignore[import-not-found, unused-ignore]

FLOAT_VARIABLES, FLOAT, MULTIPLIED_OUT, EXACT, NUDGED_FLOAT, NUDGED_DOUBLE, MULTIPLIED_OUT_IN_FLOAT = range(1, 8)
# The functions whose result is rounded.
INEXACT_FUNCTIONS = "sqrt cbrt pow hypot dist exp log log2 log10 sin cos tan asin acos atan atan2 fsum prod mean fmean median stdev pstdev".split()
# The types that compute exactly. A student's `float` parts from them where a result is rounded.
EXACT_TYPES = ("Decimal", "Fraction")


def hook(name: str, *arguments: ast.expr) -> ast.expr:
    call: ast.expr = probes.call(name, *arguments)
    return call


def can_be_repeated(node: ast.AST) -> bool:
    return not any(isinstance(part, (ast.Call, ast.NamedExpr)) for part in ast.walk(node))


def is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)


def is_half(node: ast.expr) -> bool:
    """Whether it is `0.5`, `Decimal("0.5")` or `Fraction(1, 2)`."""
    parts = node.args if isinstance(node, ast.Call) else [node]
    return [getattr(part, "value", None) for part in parts] in ([0.5], ["0.5"], [1, 2])


def multiplied_out(node: ast.expr, divisor: ast.expr) -> ast.expr:
    """Gives `a * (3 / 10) + b / 10` for `3 * a + b` and 10."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return ast.BinOp(multiplied_out(node.left, divisor), ast.Add(), multiplied_out(node.right, divisor))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        for weight, value in ((node.left, node.right), (node.right, node.left)):
            if isinstance(weight, ast.Constant):
                return ast.BinOp(hook("float", value), ast.Mult(), ast.BinOp(weight, ast.Div(), divisor))
    return ast.BinOp(hook("float", node), ast.Div(), divisor)


class Rewriter(ast.NodeTransformer):
    """Hands results, constants and what is about to be rounded to the hooks."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return hook("constant", node) if type(node.value) is float else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        is_mean = is_sum(node.left) and isinstance(node.op, ast.Div) and isinstance(node.right, ast.Constant)
        other = self.visit(multiplied_out(copy.deepcopy(node.left), node.right)) if is_mean and can_be_repeated(node) else None
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(node.left, ast.Constant) and isinstance(node.left.value, str):
            node.right = hook("shown", node.right)
        no_parameters = ast.arguments([], [], None, [], [], None, [])
        return hook("result", hook("either", node, ast.Lambda(no_parameters, other)) if other else node)

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        value = copy.deepcopy(node.target)
        value.ctx = ast.Load()
        target = copy.deepcopy(node.target)
        node.value = self.visit(node.value)
        rounding = ast.copy_location(ast.Assign([target], hook("result", value)), node)
        return [node, rounding] if can_be_repeated(target) else [node]

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", getattr(node.func, "attr", ""))
        first = node.args[0] if node.args else None
        if name in ("int", "floor") and isinstance(first, ast.BinOp) and is_sum(first) and is_half(first.right):
            first.left = hook("rounded", first.left)
        elif name == "round" and first and not isinstance(first, ast.Starred):
            node.args[0] = hook("rounded", first)
        elif name in ("quantize", "to_integral_value") and isinstance(node.func, ast.Attribute):
            node.func.value = hook("rounded", node.func.value)
        self.generic_visit(node)
        if name == "format":
            node.args = [value if isinstance(value, ast.Starred) else hook("shown", value) for value in node.args]
            for keyword in node.keywords:
                keyword.value = hook("shown", keyword.value)
        return hook("result", node) if name in INEXACT_FUNCTIONS else node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        node.value = hook("shown", self.visit(node.value))
        return node

    def visit_MatchValue(self, node: ast.AST) -> ast.AST:
        return node


class Leaning(float):
    """A number that is a hair off a tie when it is rounded, and is itself when it is printed in full."""

    own: object

    def __repr__(self) -> str:
        return repr(self.own)

    def __str__(self) -> str:
        return str(self.own)

    def __format__(self, form: str) -> str:
        return float.__format__(self, form) if "." in form else format(self.own, form)


class Arithmetic:
    """The hooks of one run."""

    def __init__(self, run: Any) -> None:
        self.run, code = run, run.replacement
        self.rule, self.sign, self.pattern = code % 10, (0, -1, 1)[code // 10 % 10], code // 100
        self.single = array("f", [0])

    def result(self, value: Any) -> Any:
        self.run.steps_left -= 1
        if self.run.steps_left < 0:
            raise probes.OutOfSteps
        if type(value) is not float:
            return value
        self.single[0] = value
        if self.single[0] == value or value != value:
            return value
        if self.rule in (FLOAT_VARIABLES, FLOAT, MULTIPLIED_OUT_IN_FLOAT):
            return self.single[0]
        if self.rule == EXACT:
            decimal = float(f"{value:.10e}")
            return decimal if abs(decimal - value) < 1e-13 * abs(value) else value
        if self.rule == NUDGED_FLOAT or (self.rule == NUDGED_DOUBLE and not value.is_integer()):
            wave = math.sin(round(math.log(abs(value)) * 4096) * 13 * self.pattern)
            units = 2 * wave + math.copysign(1, wave) if self.pattern else 1.5
            return value * (1 + math.ldexp(self.sign * units, -24 if self.rule == NUDGED_FLOAT else -48))
        return value

    def constant(self, value: float) -> Any:
        return value if self.rule == FLOAT_VARIABLES else self.result(value)

    def rounded(self, value: Any) -> Any:
        if type(value).__name__ in EXACT_TYPES and value % 1 and self.rule:
            return type(value)(self.rounded(self.result(self.result(float(value)))))
        return value * (1 + math.ldexp(self.sign, -50)) if type(value) is float and value % 1 else value

    def shown(self, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(self.shown, value))
        rounded = self.rounded(value)
        if rounded is value:
            return value
        leaning = Leaning(rounded)
        leaning.own = value
        return leaning

    def either(self, value: Any, multiplied_out: Callable[[], float]) -> Any:
        if self.rule not in (MULTIPLIED_OUT, MULTIPLIED_OUT_IN_FLOAT):
            return value
        is_decimal = type(value).__name__ in EXACT_TYPES and type(value)(repr(float(value))) == value
        return type(value)(repr(multiplied_out())) if is_decimal or type(value) is float else value

    def sum(self, items: Iterable[Any], start: Any = 0) -> Any:
        for item in items:
            start = self.result(start + item)
        return start


def hooks(run: Any) -> dict[str, Callable[..., Any]]:
    arithmetic = Arithmetic(run)
    names = ("result", "constant", "rounded", "shown", "either")
    return {"sum": arithmetic.sum, "_gabarito_float": float, **{f"_gabarito_{name}": getattr(arithmetic, name) for name in names}}


def main(path: str, driver_path: str = "", module_name: str = "") -> None:
    driver = probes.compiled(driver_path, Rewriter()) if driver_path else None
    probes.serve(probes.compiled(path, Rewriter(), bool(driver)), driver, module_name, hooks)


if __name__ == "__main__":
    main(*sys.argv[1:])
