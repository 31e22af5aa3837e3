"""An exercise and a class, with one of each thing that the page can show."""

import json
import os
import subprocess
import zipfile
from pathlib import Path

GABARITO = Path(os.environ.get("GABARITO", Path(__file__).parents[2] / "target/debug/gabarito")).resolve()

CASES = {"sample": (3, 4), "secret": (0, 7, 10, 55, 500, 777)}
SPEC = {
    "spec.toml": 'title = "Par ou ímpar"\nsolution = "solution.py"\n'
    '[rules]\nn = { range = "0..=1000" }\n[output]\ncompare = "lenient"\n[score]\npoints = 10\n',
    "input.pest": 'file = { SOI ~ n ~ "\\n" ~ EOI }\nn = { int }\n',
    "solution.py": 'print("ímpar" if int(input()) % 2 else "par")\n',
    **{f"data/{kind}/{n}.in": f"{n}\n" for kind in CASES for n in CASES[kind]},
    **{f"data/{kind}/{n}.ans": "ímpar\n" if n % 2 else "par\n" for kind in CASES for n in CASES[kind]},
}

RIGHT = 'n = int(input())\nprint("ímpar" if n % 2 else "par")\n'
TALKS = 'n = int(input("Número: "))\nprint("O número é ímpar" if n % 2 else "O número é par")\n'
ODD_WORDS = 'n = int(input())\nprint("sobra um" if n % 2 else "divide certinho")\n'
CRASHES = 'n = int(input())\n\nresto = 1000 // n * 0 + n % 2\nprint("ímpar" if resto else "par")\n'
NO_SEMICOLON = '#include <stdio.h>\nint main(void) {\n    int %s\n    return 0;\n}\n'
MARKUP = "</pre></ol><script>document.title = 'invadido'</script><img src=x onerror=alert(1)>"
FLOODS = 'print("1 " * 160 + "\\n." * 40)\n'
WRONG_AT_ZERO = [
    'n = int(input())\nprint("par" if n % 2 == 0 and n > 0 else "ímpar")\n',
    'x = int(input())\nif x % 2 or x == 0:\n    print("ímpar")\nelse:\n    print("par")\n',
    'v = int(input())\nr = "ímpar"\nwhile v > 0:\n    v -= 2\n    if v == 0:\n        r = "par"\nprint(r)\n',
    'def f(k):\n    return k in range(2, 2000, 2)\nprint(["ímpar", "par"][f(int(input()))])\n',
]
MODULES = {f"apoio{number:02}.py": f"VALOR = {number}\n" for number in range(15)}

# Each student's files, in the order in which the names must sort.
CLASS: list[tuple[str, dict[str, str]]] = [
    ("Ágata Nunes", {"par.py": TALKS}),
    ("Ana Araújo", {"a.py": RIGHT}),
    ("Ana Araújo", {"a.py": CRASHES}),
    ("Bruno Sá", {"a.py": ODD_WORDS}),
    ("Carla Luz", {"a.py": ODD_WORDS}),
    ("Daniel Reis", {"a.c": NO_SEMICOLON % "n"}),
    ("D'Ávila Melo", {"a.py": WRONG_AT_ZERO[0]}),
    ("D’Avila Rocha", {"a.py": WRONG_AT_ZERO[1]}),
    ("Davis Lima", {"b.c": NO_SEMICOLON % "numero"}),
    ("Érica Dias", {"um.py": WRONG_AT_ZERO[0], "dois.py": RIGHT.replace("n % 2", "n % 2 or n > 9")}),
    ("Fábio Paz", {"trabalho.pdf": "%PDF-1.4"}),
    ("Gil Matos", {"a.py": WRONG_AT_ZERO[2]}),
    ("Hugo Vaz", {"a.py": WRONG_AT_ZERO[3]}),
    ("<img src=x onerror=alert(1)>", {"a.py": f'# {MARKUP}\nprint("""{MARKUP}""")\n{FLOODS}'}),
    ("Íris Leão", {**MODULES, "zeta.py": "import apoio14\n" + CRASHES}),
    ("João Zip", {"tudo.zip": TALKS}),
    ("Lia Cruz", {"a.c": "int main(void) { return contador; }\n"}),
    ('=Zé; "1+1"', {"a.py": RIGHT}),
    ("Zeca Atalho", {}),
]


class Course:
    """A teacher's folder, with the exercise in `par` and Moodle's download in `turma`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name, text in SPEC.items():
            self.write(f"par/{name}", text)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def hand_in(self, students: list[tuple[str, dict[str, str]]]) -> None:
        for number, (name, files) in enumerate(students, 101):
            work = f"turma/{name}_{number}_assignsubmission_file"
            for file, text in files.items():
                path = self.write(f"{work}/{file}", text)
                if path.suffix == ".zip":
                    with zipfile.ZipFile(path, "w") as archive:
                        archive.writestr("projeto/leia.py", "AUTOR = 'João'\n")
                        archive.writestr("projeto/programa.py", text)
            if not files:
                (self.folder / work).symlink_to("nada")

    def judge(self, page: str, *flags: str) -> dict[str, dict[str, object]]:
        """Writes a page, and returns the results by each student's number, which counts from 101."""
        command = [str(GABARITO), "judge", "par", "turma", "--tests", "0", "--format", "json", "--report", page, *flags]
        environment = {**os.environ, "GABARITO_CACHE": str(self.folder / "cache")}
        run = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, encoding="utf-8")
        assert run.returncode in (0, 1), run.stderr
        results = map(json.loads, run.stdout.splitlines())
        return {result["id"].split("_")[-3]: result for result in results}
