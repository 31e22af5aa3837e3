"""Puts probes into a Python solution, and has the harness run it.

`probes.py SOLUTION [DRIVER MODULE]` answers the harness's requests; `probe.rs` has the settings and the
report. With `--list` after those, it prints the probes as JSON.
"""

from __future__ import annotations

import ast
import builtins
import operator
import sys
from collections.abc import Callable, Iterator, Sized
from types import CodeType, ModuleType

import harness  # type: ignore[import-not-found, unused-ignore]
from loader import Source  # type: ignore[import-not-found, unused-ignore]

LESS, EQUAL, GREATER = 1, 2, 4
# A step stands for so many items of a new table, or of what the library goes through.
NEW_ITEMS_PER_STEP, ITEMS_PER_STEP = 50, 10
# These functions go through their first argument, and these methods through their own object.
LINEAR_FUNCTIONS = "all any bytearray Counter deepcopy deque dict extend frozenset heapify join list max min set sorted sum tuple".split()
LINEAR_METHODS = "copy count index insert remove replace reverse sort split".split()
OPERATORS: dict[type, int] = {
    ast.Lt: LESS,
    ast.LtE: LESS | EQUAL,
    ast.Eq: EQUAL,
    ast.NotEq: LESS | GREATER,
    ast.GtE: GREATER | EQUAL,
    ast.Gt: GREATER,
}
TESTS = [None, operator.lt, operator.eq, operator.le, operator.gt, operator.ne, operator.ge]
ESSENTIAL_WORDS = ("input(", "stdin", "read", "setrecursionlimit", "stack_size", "argv", "'close'")


class Instrumenter(ast.NodeTransformer):
    """Wraps statements, conditions, comparisons and constants in calls to the probes."""

    def __init__(self) -> None:
        self.probes: list[tuple[ast.stmt | ast.expr, str, int]] = []
        self.is_in_branch = False

    def call(self, kind: str, node: ast.stmt | ast.expr, holds: int, *arguments: ast.expr) -> ast.expr:
        probe = ast.Constant(len(self.probes))
        self.probes.append((node, kind, holds))
        return ast.copy_location(call(kind, probe, *arguments), node)

    def condition(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.BoolOp):
            node.values = [self.condition(value) for value in node.values]
            return node
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self.condition(node.operand)
            return node
        if isinstance(node, ast.Constant):
            return node
        visited: ast.expr = self.visit(node)
        return visited if isinstance(node, ast.Compare) else self.call("condition", node, GREATER, visited)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if isinstance(node.left, ast.Name) and node.left.id == "__name__":
            return node
        sides = [self.operand(side) for side in [node.left, *node.comparators]]
        if isinstance(node.ops[0], (ast.In, ast.NotIn)):
            sides[1] = call("searched", sides[1])
        can_repeat = all(isinstance(side, (ast.Name, ast.Constant)) for side in node.comparators[:-1])
        if not can_repeat or any(type(op) not in OPERATORS for op in node.ops):
            return self.call("condition", node, GREATER, ast.Compare(sides[0], node.ops, sides[1:]))
        links = []
        for left, op, right in zip(sides, node.ops, sides[1:]):
            holds = OPERATORS[type(op)]
            links.append(self.call("comparison", node, holds, ast.Constant(holds), left, right))
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)

    def operand(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return self.call("text", node, GREATER, node)
        visited: ast.expr = self.visit(node)
        return visited

    def collection(self, node: ast.Tuple | ast.List | ast.Set) -> ast.expr:
        node.elts = [self.operand(element) for element in node.elts]
        return node

    visit_Tuple = visit_List = visit_Set = collection

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.call("number", node, GREATER, node) if type(node.value) is int else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        is_table = isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List)
        self.generic_visit(node)
        if is_table:
            node.right = call("allotted", node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if name in LINEAR_FUNCTIONS and len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
            node.args[0] = call("weighed", node.args[0])
        elif name in LINEAR_METHODS and isinstance(node.func, ast.Attribute):
            node.func.value = call("searched", node.func.value)
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.keyword:
        """A key to sort by may lose any one of its parts, as when a rule for ties is forgotten."""
        key = node.value.body if node.arg == "key" and isinstance(node.value, ast.Lambda) else None
        if isinstance(key, ast.Tuple) and not any(isinstance(part, ast.Starred) for part in key.elts):
            key.elts = [ast.BoolOp(ast.And(), [self.call("statement", part, GREATER), self.visit(part)]) for part in key.elts]
        else:
            self.generic_visit(node)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        return ast.IfExp(self.condition(node.test), self.visit(node.body), self.visit(node.orelse))

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        node.iter = call("counted", self.visit(node.iter))
        node.ifs = [self.condition(test) for test in node.ifs]
        return node

    def branching(self, node: ast.If | ast.While | ast.For) -> ast.stmt:
        if isinstance(node, ast.For):
            node.iter = self.visit(node.iter)
        else:
            node.test = self.condition(node.test)
        was_in_branch, self.is_in_branch = self.is_in_branch, True
        node.body = [self.visit(statement) for statement in node.body]
        node.orelse = [self.visit(statement) for statement in node.orelse]
        self.is_in_branch = was_in_branch
        return node

    visit_If = visit_While = visit_For = branching

    def statement(self, node: ast.stmt) -> ast.stmt:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return node
        is_input = any(word in text_of(node) for word in ESSENTIAL_WORDS)
        is_definition = isinstance(node, (ast.Assign, ast.AnnAssign)) and not self.is_in_branch
        is_essential = is_input or is_definition or isinstance(node, ast.Return)
        test = self.call("essential" if is_essential else "statement", node, GREATER)
        if not is_input:
            self.generic_visit(node)
        return ast.copy_location(ast.If(test, [node], []), node)

    visit_Expr = visit_Assign = visit_AnnAssign = visit_AugAssign = statement
    visit_Return = visit_Break = visit_Continue = statement

    def untouched(self, node: ast.AST) -> ast.AST:
        return node

    # Patterns must stay literal, and what guards against the impossible is no part of the answer.
    visit_MatchValue = visit_MatchMapping = visit_Assert = visit_Raise = untouched


def text_of(node: ast.AST) -> str:
    """Has the names that the node uses, each with a bracket if it is called. Python 3.8 has no `unparse`."""
    called = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    return ast.dump(node) + "".join(f"{name.id}(" for name in called if isinstance(name, ast.Name))


def call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"_gabarito_{name}", ast.Load()), list(arguments), [])


class OutOfSteps(BaseException):
    """No `except Exception` of the solution's catches it."""


class Run:
    """The probes of one run, and what they have seen."""

    def __init__(self, probes: int, mutant: int, replacement: int, delay: int, step_limit: int) -> None:
        self.mutant, self.replacement, self.delay = mutant, replacement, delay
        self.step_limit = self.steps_left = step_limit
        self.hits = [0] * probes
        self.outcomes = [0] * probes
        self.nearest = [(1e300, 0.0, 0.0)] * probes

    def record(self, probe: int, outcome: int = GREATER, result: object = True) -> object:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OutOfSteps
        self.hits[probe] += 1
        self.outcomes[probe] |= outcome
        return self.replacement & outcome != 0 if probe == self.mutant and self.hits[probe] > self.delay else result

    def condition(self, probe: int, value: object) -> object:
        return self.record(probe, GREATER if value else LESS, value)

    def comparison(self, probe: int, holds: int, left: object, right: object) -> object:
        result = TESTS[holds](left, right)  # type: ignore[misc, arg-type]
        if isinstance(left, (int, float)) and isinstance(right, (int, float)):
            outcome = LESS if left < right else GREATER if left > right else EQUAL
            if outcome != EQUAL and -1e300 < left < 1e300 and -1e300 < right < 1e300:
                if abs(left - right) < self.nearest[probe][0]:
                    self.nearest[probe] = (abs(left - right), left, right)
            return self.record(probe, outcome, result)
        if type(result) is not bool:
            return result
        if left == right:
            return self.record(probe, EQUAL, result)
        if isinstance(left, (str, list, tuple)) and isinstance(right, (str, list, tuple)):
            gap = abs(len(left) - len(right)) + sum(map(operator.ne, left[:64], right[:64]))
            if gap < self.nearest[probe][0]:
                self.nearest[probe] = (gap, gap, 0)
        unequal = (holds if result else ~holds) & (LESS | GREATER)
        return self.record(probe, unequal & -unequal, result)

    def number(self, probe: int, value: int) -> int:
        self.steps_left -= 1
        self.outcomes[probe] = GREATER
        if probe != self.mutant:
            return value
        return value - 1 if self.replacement == LESS else value + 1

    def text(self, probe: int, value: str) -> str:
        self.outcomes[probe] = GREATER
        return value + "?" if probe == self.mutant else value

    def counted(self, items: object) -> object:
        if isinstance(items, (range, list, str, tuple)):
            self.steps_left -= len(items[:10_000] if isinstance(items, range) else items) // 4
        return items

    def take_steps(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    def allotted(self, count: object) -> object:
        """Counts the items of a new table, which may take long with no probe passed."""
        if isinstance(count, int):
            self.take_steps(max(count, 0) // NEW_ITEMS_PER_STEP)
        return count

    def weighed(self, items: object) -> object:
        """Counts what the library is about to do with all of the `items`."""
        if isinstance(items, Iterator):
            return self.each_of(items)
        if isinstance(items, Sized) and type(items).__module__ == "builtins":
            self.take_steps(len(items[: 1 << 60] if isinstance(items, range) else items) // ITEMS_PER_STEP)
        return items

    def each_of(self, items: Iterator[object]) -> Iterator[object]:
        for position, item in enumerate(items, 1):
            if position % ITEMS_PER_STEP == 0:
                self.take_steps(1)
            yield item

    def searched(self, items: object) -> object:
        """Counts a pass over a list or a text. Other collections find an item at once."""
        return self.weighed(items) if isinstance(items, (list, tuple, str)) else items

    def hooks(self) -> dict[str, object]:
        """What the instrumented code calls, by name."""
        names = ("condition", "comparison", "number", "text", "counted", "allotted", "weighed", "searched")
        hooks: dict[str, object] = {f"_gabarito_{name}": getattr(self, name) for name in names}
        return {**hooks, "_gabarito_statement": self.record, "_gabarito_essential": self.record}

    def execute(self, code: CodeType, path: str, driver: CodeType | None, module: ModuleType, hooks: dict[str, object]) -> int:
        """Returns the status. A `driver` imports the solution as `module`."""
        names = vars(module)
        names.update(hooks, __name__="solution" if driver else "__main__", __file__=path, __builtins__=builtins)
        status: int = harness.execute(code, names)
        if driver and status == 0:
            status = harness.execute(driver, {**names, "__name__": "__main__"})
        join_threads()
        # This closes any file that the solution has left open.
        names.clear()
        return status

    def report(self) -> str:
        seen = zip(range(len(self.hits) if self.mutant < 0 else 0), self.outcomes, self.hits, self.nearest)
        readings = (f"{probe} {outcomes} {hits} {near[1]:.15g} {near[2]:.15g}\n" for probe, outcomes, hits, near in seen if outcomes)
        return f"{self.step_limit - self.steps_left}\n{''.join(readings)}"


def join_threads() -> None:
    """A solution may do its work on a thread, for a larger stack."""
    if threading := sys.modules.get("threading"):
        for thread in threading.enumerate():
            if thread is not threading.current_thread():
                thread.join()


def compiled(path: str, rewriter: ast.NodeTransformer, is_function: bool = False) -> CodeType:
    with open(path, "rb") as file:
        tree = Source(path, ()).tree() if is_function else ast.parse(file.read())
    tree = ast.fix_missing_locations(rewriter.visit(tree))
    code: CodeType = compile(tree, path, "exec", dont_inherit=True)
    return code


def serve(code: CodeType, driver: CodeType | None, module_name: str, hooks: Callable[[Run], dict[str, object]]) -> None:
    path, module = code.co_filename, ModuleType("solution")
    if driver:
        sys.modules["solution"] = sys.modules[module_name] = module
    for name in ("loader", "harness", "probes"):
        sys.modules.pop(name, None)
    sys.path.insert(0, "")
    sys.excepthook = lambda *_: None

    if "random" in code.co_names:
        __import__("random")

    def run_once(_is_guarded: bool, settings: list[int]) -> tuple[int, str]:
        # A solution that draws random numbers then takes the same steps each time.
        if "random" in sys.modules:
            sys.modules["random"].seed(0)
        run = Run(*settings)
        return run.execute(code, path, driver, module, hooks(run)), run.report()

    harness.serve(path, run_once)


def main(is_listing: bool, path: str, driver_path: str = "", module_name: str = "") -> None:
    instrumenter = Instrumenter()
    code = compiled(path, instrumenter, bool(driver_path))
    if not is_listing:
        driver = compiled(driver_path, ast.NodeTransformer()) if driver_path else None
        serve(code, driver, module_name, Run.hooks)
        return
    # Imported late, since each start pays for every import.
    import importlib.util
    import json

    with open(path, "rb") as file:
        text = importlib.util.decode_source(file.read())
    probes = [
        {
            "line": node.lineno,
            "column": node.col_offset + 1,
            "kind": kind,
            "holds": holds,
            "text": ast.get_source_segment(text, node) or "",
        }
        for node, kind, holds in instrumenter.probes
    ]
    print(json.dumps(probes))


if __name__ == "__main__":
    main("--list" in sys.argv, *[argument for argument in sys.argv[1:] if argument != "--list"])
