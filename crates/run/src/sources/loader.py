"""Loads what a student's file defines, and leaves out the code with which the student tried it.

It uses `_ast`, because importing `ast` takes longer than most tests do.
"""

from __future__ import annotations

import _ast
import builtins
import sys
from types import CodeType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)
IMPORTS = (_ast.Import, _ast.ImportFrom)
WAITS = {"input", "stdin", "sleep", "timeit"}


def plain(name: str) -> str:
    """What a name in snake_case has in common with its camelCase."""
    return name[:1] + name.replace("_", "").lower()


def names_of(code: CodeType) -> set[str]:
    """The globals and attributes that it uses. Local variables are not among them."""
    return set(code.co_names).union(*(names_of(own) for own in code.co_consts if isinstance(own, CodeType)))


def nodes_in(node: _ast.AST) -> Iterator[_ast.AST]:
    waiting: list[object] = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, _ast.AST):
            yield part
            waiting += vars(part).values()
        elif isinstance(part, list):
            waiting += part


def unwrapped(statements: list[_ast.stmt]) -> Iterator[_ast.stmt]:
    """Takes away a `try` that is around definitions, so that its statements are kept or left out one by one."""
    for node in statements:
        if isinstance(node, _ast.Try) and has_definition(node.body) and not any(has_definition(own.body) for own in node.handlers):
            yield from unwrapped(node.body + node.orelse)
        else:
            yield node


def has_definition(statements: list[_ast.stmt]) -> bool:
    return any(isinstance(own, DEFINITIONS) for own in statements)


def bound_by(node: _ast.stmt) -> set[str]:
    """The variables and attributes that it gives a value."""
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, IMPORTS):
        return {(own.asname or own.name).split(".")[0] for own in node.names}
    places = [own for own in nodes_in(node) if isinstance(getattr(own, "ctx", None), _ast.Store)]
    return {getattr(own, "id", None) or getattr(own, "attr", "") for own in places} - {""}


class Statement:
    """One statement at the top of a file."""

    def __init__(self, node: _ast.stmt, code: CodeType) -> None:
        self.node, self.code, self.names, self.binds = node, code, names_of(code), bound_by(node)
        is_lambda = isinstance(node, _ast.Assign) and isinstance(node.value, _ast.Lambda)
        self.is_definition = is_lambda or isinstance(node, DEFINITIONS + IMPORTS)

    def only_talks(self) -> bool:
        """Whether it only prints or checks something, asks for input, or is for when the file is run."""
        node = self.node
        if isinstance(node, _ast.If):
            return not node.orelse and any(getattr(own, "id", "") == "__name__" for own in nodes_in(node.test))
        if isinstance(node, _ast.Assign):
            return "input" in self.names - self.binds
        return isinstance(node, _ast.Assert) or (isinstance(node, _ast.Expr) and "print" in self.names)


def reach(names: set[str], uses: dict[str, set[str]]) -> set[str]:
    """These `names`, and all that they use in turn."""
    reached, waiting = set(names), list(names)
    while waiting:
        more = uses.get(waiting.pop(), set()) - reached
        reached |= more
        waiting += more
    return reached


def without_trials(statements: list[Statement], tested: Collection[str]) -> list[Statement]:
    """A trial calls what is `tested`, or waits. It is kept only if it may set up what the tests need."""
    if all(own.is_definition for own in statements):
        return statements
    wanted = set(map(plain, tested))
    called: set[str] = set()
    variables: set[str] = set()
    uses: dict[str, set[str]] = {}
    helpers: dict[str, set[str]] = {}
    for own in statements:
        # After `max = largest(xs)`, the function's own `max` is still meant to be Python's.
        bound = own.binds if own.is_definition else own.binds - vars(builtins).keys()
        for name in bound:
            uses.setdefault(name, set()).update(own.names)
        if not own.is_definition:
            variables |= bound
        elif not isinstance(own.node, IMPORTS):
            variables.update(name for node in nodes_in(own.node) if isinstance(node, _ast.Global) for name in node.names)
            if wanted.intersection(map(plain, own.names if isinstance(own.node, _ast.ClassDef) else bound)):
                called |= bound
            else:
                helpers.update(dict.fromkeys(bound, own.names))
    needed = reach({name for name in uses if name in called or plain(name) in wanted}, uses) & variables
    # A loop that tries again until all goes well would never end without these.
    left_out: set[str] = set()

    def is_kept(own: Statement) -> bool:
        reached = reach(own.names, helpers)
        if reached & WAITS or (isinstance(own.node, _ast.While) and (own.names - own.binds) & left_out):
            return isinstance(own.node, _ast.Assign) and bool(own.binds & needed)
        return not reached & called or bool((reached - called | own.binds) & needed)

    kept = []
    for own in statements:
        if own.is_definition or (not own.only_talks() and is_kept(own)):
            kept.append(own)
            left_out -= own.binds
        else:
            left_out |= own.binds
    return kept


class Source:
    """A file that is compiled once, a statement at a time, and can be loaded any number of times."""

    def __init__(self, path: str, tested: Collection[str]) -> None:
        with open(path, "rb") as file:
            tree = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        assert isinstance(tree, _ast.Module)
        futures = [node for node in tree.body if isinstance(node, _ast.ImportFrom) and node.module == "__future__"]
        every = [Statement(node, compile(_ast.Module([*futures, node], []), path, "exec", dont_inherit=True)) for node in unwrapped(tree.body)]
        self.path, self.statements = path, without_trials(every, tested)
        # What went wrong in the statement that should have defined each name.
        self.failures: dict[str, BaseException] = {}

    def tree(self) -> _ast.Module:
        return _ast.Module([own.node for own in self.statements], [])

    def load(self) -> ModuleType:
        """A statement that fails is passed over, so that later ones still define things."""
        module = sys.modules["solution"] = ModuleType("solution")
        names = vars(module)
        defined: dict[str, object] = {}
        names["__file__"] = self.path
        for own in self.statements:
            try:
                exec(own.code, names)
            except (Exception, SystemExit) as error:
                self.failures.update(dict.fromkeys(own.binds, error))
                if isinstance(own.node, _ast.FunctionDef):
                    # An earlier attempt at the function must not be judged in its place.
                    names.pop(own.node.name, None)
                    defined.pop(own.node.name, None)
                if isinstance(error, ImportError):
                    print(f"line {own.node.lineno}: {error}", file=sys.stderr)
            if isinstance(own.node, _ast.FunctionDef) and own.node.name in names:
                defined[own.node.name] = names[own.node.name]
        # After `total = total(2, 3)`, the name is a number's.
        names.update({name: function for name, function in defined.items() if not callable(names.get(name))})
        return module
