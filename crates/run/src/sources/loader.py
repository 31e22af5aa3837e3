"""Loads what a student's file defines, whatever else the file does.

It uses `_ast`, because importing `ast` takes longer than most tests do.
"""

from __future__ import annotations

import _ast
import sys
from types import ModuleType

DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef, _ast.Import, _ast.ImportFrom)


def names_in(node: object) -> set[str]:
    if isinstance(node, _ast.Name):
        return {node.id}
    parts = node if isinstance(node, list) else vars(node).values() if isinstance(node, _ast.AST) else []
    return {name for part in parts for name in names_in(part)}


def is_test_code(statement: _ast.stmt) -> bool:
    """Whether it only prints or checks something, asks for input, or is for when the file is run."""
    if isinstance(statement, DEFINITIONS):
        return False
    if isinstance(statement, _ast.If):
        return "__name__" in names_in(statement.test) and not statement.orelse
    if isinstance(statement, (_ast.Expr, _ast.While, _ast.Assign)):
        telling = {"input", "print"} if isinstance(statement, _ast.Expr) else {"input"}
        return not isinstance(getattr(statement, "value", None), _ast.Lambda) and bool(telling & names_in(statement))
    return isinstance(statement, _ast.Assert)


def without_test_code(path: str) -> _ast.Module:
    with open(path, "rb") as file:
        tree = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, _ast.Module)
    tree.body = [statement for statement in tree.body if not is_test_code(statement)]
    return tree


class Source:
    """A file that is compiled once, a statement at a time, and can be loaded any number of times."""

    def __init__(self, path: str) -> None:
        self.path, body = path, without_test_code(path).body
        futures = [node for node in body if isinstance(node, _ast.ImportFrom) and node.module == "__future__"]
        self.statements = [(node, compile(_ast.Module([*futures, node], []), path, "exec", dont_inherit=True)) for node in body]

    def load(self) -> ModuleType:
        """A statement that fails is passed over, so that later ones still define things."""
        module = sys.modules["solution"] = ModuleType("solution")
        names, defined = vars(module), {}
        names["__file__"] = self.path
        for node, code in self.statements:
            try:
                exec(code, names)
            except ImportError as error:
                print(f"line {node.lineno}: {error}", file=sys.stderr)
            except (Exception, SystemExit):
                pass
            if isinstance(node, _ast.FunctionDef) and node.name in names:
                defined[node.name] = names[node.name]
        # After `total = total(2, 3)`, the name is a number's.
        names.update({name: function for name, function in defined.items() if not callable(names.get(name))})
        return module
