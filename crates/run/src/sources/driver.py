"""Loads a student's functions, whatever else the file does, and then runs the spec's driver."""

import ast
import os
import sys
import types


def load(path: str) -> types.ModuleType:
    """A statement that reads input or fails is passed over, so that later ones still define things."""
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = path
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    defined = {}
    for statement in tree.body:
        # One that asks until it gets an answer would never end.
        if isinstance(statement, ast.While) and any(getattr(node, "id", "") == "input" for node in ast.walk(statement)):
            continue
        try:
            exec(compile(ast.Module([*futures, statement], []), path, "exec"), vars(module))
        except ImportError as error:
            print(f"line {statement.lineno}: {error}", file=sys.stderr)
        except (Exception, SystemExit):
            pass
        if isinstance(statement, ast.FunctionDef) and statement.name in vars(module):
            defined[statement.name] = getattr(module, statement.name)
    # After `total = total(2, 3)`, the name is a number's.
    vars(module).update({name: function for name, function in defined.items() if not callable(vars(module).get(name))})
    return module


def load_unheard(path: str) -> types.ModuleType:
    """With no input to use up, and nowhere to print."""
    kept = [os.dup(0), os.dup(1)]
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    module = load(path)
    sys.stdout.flush()
    for standard, file in enumerate(kept):
        os.dup2(file, standard)
    # `exit()` closes it.
    if sys.stdin.closed:
        sys.stdin = open(0, closefd=False)
    return module


def start(path: str, driver: str, *module_names: str) -> None:
    sys.path[0] = os.path.dirname(path)
    module = load_unheard(path)
    sys.modules.update(dict.fromkeys(module_names, module))
    with open(driver, "rb") as file:
        code = compile(file.read(), driver, "exec")
    # A variable of the student's, such as `sum`, must not hide what the driver needs.
    names = {name: value for name, value in vars(module).items() if getattr(value, "__module__", "") == "solution"}
    exec(code, {**names, "__name__": "__main__"})
