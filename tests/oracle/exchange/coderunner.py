"""Stands in for CodeRunner and Jobe: `coderunner.py QUESTION.xml PROGRAM` prints which tests pass.

It fills in the question's own combinator template, runs that beside the support files, splits the output,
and compares as `EqualityGrader` does. It knows only as much Twig as such a template needs.
"""

import base64
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

LANGUAGES = {".py": "python3", ".c": "c", ".cpp": "cpp", ".java": "java", ".js": "javascript"}


def rendered(template: str, names: dict[str, str], tests: list[dict[str, str]]) -> str:
    def filled(found: re.Match[str]) -> str:
        if found[2] is not None:
            return "".join(rendered(found[2], test, []) for test in tests)
        return names[found[1]].replace("\\", "\\\\").replace('"', '\\"')

    pattern = r"\{\{ (\S+) \| e\('py'\) \}\}|\{% for TEST in TESTCASES %\}\n(.*?)\{% endfor %\}\n"
    assert not re.search(r"\{[{%#]", re.sub(pattern, "", template, flags=re.S)), "Twig would read more"
    return re.sub(pattern, filled, template, flags=re.S)


def cleaned(output: str) -> str:
    return re.sub(r"[ \t]+$", "", output, flags=re.M).rstrip("\n")


def main(bank: str, program: Path) -> None:
    question = ElementTree.parse(bank).getroot()[0]
    assert (question.findtext("language"), question.findtext("iscombinatortemplate")) == ("python3", "1")
    language = LANGUAGES[program.suffix]
    if language not in question.findtext("acelang", "").replace("*", "").split(","):
        return print("not offered")
    tests = [{f"TEST.{field.tag}": field.findtext("text", "") for field in case} for case in question.iter("testcase")]
    names = {"STUDENT_ANSWER": program.read_text(encoding="utf-8"), "ANSWER_LANGUAGE": language}
    with tempfile.TemporaryDirectory() as folder:
        for file in question.iter("file"):
            Path(folder, file.attrib["name"]).write_bytes(base64.b64decode(file.text or ""))
        Path(folder, "__tester__.python3").write_text(rendered(question.findtext("template", ""), names, tests), encoding="utf-8")
        done = subprocess.run([sys.executable, "-BE", "__tester__.python3"], cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.stderr or done.returncode:
        print(done.stderr, file=sys.stderr)
        return print("error")
    outputs = re.split(question.findtext("testsplitterre", "").split("|")[1], done.stdout)
    marks = []
    for test, output in zip(tests, outputs, strict=True):
        marks.append("+" if cleaned(output) == cleaned(test["TEST.expected"]) else "-")
        if marks[-1] == "-":
            print(f"{test['TEST.testcode']}\nexpected: {test['TEST.expected']}got: {output}", file=sys.stderr)
    print("".join(marks))


main(sys.argv[1], Path(sys.argv[2]))
