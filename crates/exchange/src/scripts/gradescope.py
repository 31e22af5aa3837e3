# Builds the student's program, runs it on the tests of exercise.json, and writes results.json.
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

from compare import ACCEPTED, WRONG, compare

ROOT = Path(sys.argv[1]).resolve()
SOURCE = ROOT / "source"
EXERCISE: Dict[str, Any] = json.loads((SOURCE / "exercise.json").read_text("utf-8"))
WORDS: Dict[str, str] = EXERCISE["words"]
NOBODY = 65534
PAST_A_LIMIT = ("time-limit", "memory-limit", "output-limit")
MAX_STOPPED_RUNS = 3
MAX_CANDIDATES = 10
SHOWN_BYTES = 2000
MAX_UNPACKED_BYTES = 256 << 20
MAX_ARCHIVE_DEPTH = 4
HEADERS = (".h", ".hpp", ".hh")
USUAL_SUFFIXES = {".py3": ".py", ".cc": ".cpp", ".cxx": ".cpp", ".c++": ".cpp"}
# A `void main` exits with whatever a register happens to hold.
INT_MAIN = b"""#define main void_main
#line 1
%s
#undef main
int main(int count, char **words) {
    void (*volatile start)(int, char **) = (void (*)(int, char **)) void_main;
    start(count, words);
    return 0;
}
"""


class Limits(NamedTuple):
    seconds: float
    memory: int
    output: int


GENEROUS = Limits(60, 4 << 30, 1 << 30)


class Program(NamedTuple):
    command: List[str]
    folder: Path
    limits: Limits
    is_trusted: bool


class Run(NamedTuple):
    verdict: str
    code: int
    output: bytes
    errors: bytes


def confine(program: Program) -> None:
    seconds = int(program.limits.seconds) + 1
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_FSIZE, (program.limits.output + 1,) * 2)
    _, most = resource.getrlimit(resource.RLIMIT_STACK)
    if most == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_STACK, (min(program.limits.memory, 1 << 30), most))
    if os.geteuid() == 0 and not program.is_trusted:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)


def end_group(group: int) -> None:
    try:
        os.killpg(group, signal.SIGKILL)
    except ProcessLookupError:
        pass


def run(program: Program, given: bytes) -> Run:
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        stdin.write(given)
        stdin.seek(0)
        child = subprocess.Popen(
            program.command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=program.folder,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(program.folder)},
            start_new_session=True, preexec_fn=lambda: confine(program),
        )
        is_late = threading.Event()

        def stop() -> None:
            is_late.set()
            end_group(child.pid)

        timer = threading.Timer(3 * program.limits.seconds + 1, stop)
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        timer.cancel()
        timer.join()
        end_group(child.pid)
        code = child.returncode = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1
        stdout.seek(0)
        stderr.seek(0)
        output = stdout.read()
        errors = stderr.read(SHOWN_BYTES)
    if is_late.is_set() or usage.ru_utime + usage.ru_stime > program.limits.seconds:
        verdict = "time-limit"
    elif len(output) > program.limits.output:
        verdict = "output-limit"
    # A child starts out as large as this script has ever been.
    elif usage.ru_maxrss > max(program.limits.memory >> 10, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss):
        verdict = "memory-limit"
    elif code < 0 or (code > 0 and not EXERCISE["ignore_exit_code"]):
        verdict = "runtime-error"
    else:
        verdict = ACCEPTED
    return Run(verdict, code, output, errors)


def language_of(file: Path) -> Optional[Dict[str, Any]]:
    return next((own for own in EXERCISE["languages"] if file.suffix.lower() in own["extensions"]), None)


def own_files(folder: Path) -> List[Path]:
    files = (file for file in folder.rglob("*") if file.is_file() and not file.is_symlink())
    return sorted(file for file in files if not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts))


def unpack_zips(folder: Path) -> None:
    room = MAX_UNPACKED_BYTES
    for _ in range(MAX_ARCHIVE_DEPTH):
        for file in own_files(folder):
            if file.suffix.lower() == ".zip" and zipfile.is_zipfile(file):
                with zipfile.ZipFile(file) as archive:
                    room -= sum(member.file_size for member in archive.infolist())
                    if room < 0:
                        sys.exit(f"{file.name} unpacks past the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
                    file.unlink()
                    archive.extractall(file)


def in_utf8(source: bytes, suffix: str) -> bytes:
    for mark, encoding in ((b"\xff\xfe", "utf-16"), (b"\xfe\xff", "utf-16"), (b"\xef\xbb\xbf", "utf-8-sig")):
        if source.startswith(mark):
            return source.decode(encoding, "replace").encode()
    declares_another = suffix == ".py" and re.match(rb"(.*\n)?#.*coding[:=](?!.*utf)", source, re.I)
    if declares_another or (suffix in (".c", ".cpp", *HEADERS) and not EXERCISE["is_c_in_utf8"]):
        return source
    try:
        return source.decode().encode()
    except UnicodeDecodeError:
        return source.decode("cp1252", "replace").encode()


def adapt(file: Path) -> None:
    """Gives a source the name, the encoding and the `main` that Gabarito's judge gives it."""
    source = file.read_bytes()
    name = file.with_suffix("") if file.suffix.lower() == ".txt" and language_of(file.with_suffix("")) else file
    if not language_of(name) and re.match(rb"#!.*python", source):
        name = name.with_name(name.name + ".py")
    if not language_of(name) and name.suffix.lower() not in HEADERS:
        return
    suffix = USUAL_SUFFIXES.get(name.suffix.lower(), name.suffix.lower())
    source = in_utf8(source, suffix)
    code = re.sub(rb"//.*|/\*(?s:.*?)\*/", b" ", source)
    if suffix in (".c", ".cpp") and re.search(rb"\bvoid\s+main\s*\([^)]*\)\s*\{", code):
        source = INT_MAIN % source
    file.write_bytes(source)
    if language_of(name) and not name.with_suffix(suffix).exists():
        file.rename(name.with_suffix(suffix))


def java_class(main: Path) -> Tuple[Path, str]:
    """The file under the name that javac demands, and the class to start."""
    text = main.read_text("utf-8", "replace")
    public = re.search(r"^public\s+(?:final\s+)?class\s+(\w+)", text, re.M)
    if public:
        main = main.replace(main.with_name(public.group(1) + ".java"))
    classes = re.findall(r"^(?:\w+\s+)*class\s+(\w+)", text.split("void main")[0], re.M)
    package = re.search(r"^\s*package\s+([\w.]+)\s*;", text, re.M)
    return main, (package.group(1) + "." if package else "") + (classes[-1] if classes else main.stem)


def build(home: Path, main: Path, is_alone: bool, scratch: str) -> Tuple[Optional[Program], bytes]:
    """The program that starts at `main`, of a copy of `home`; or else what the compiler said."""
    language = language_of(main)
    assert language is not None
    folder = Path(tempfile.mkdtemp(dir=scratch))
    # A link is not followed, since it could lead to the answers.
    shutil.copytree(home, folder / "source", symlinks=True)
    main = folder / "source" / main.relative_to(home)
    name = ""
    if main.suffix == ".java":
        main, name = java_class(main)
    sources = [main] if is_alone else [file for file in sources_in(folder) if language_of(file) is language]
    if os.geteuid() == 0:
        for path in [folder, *folder.rglob("*")]:
            os.lchown(path, NOBODY, NOBODY)
    values = {"main": main, "program": folder / "program", "build": folder, "class": name, "memory_mib": EXERCISE["memory"] >> 20}

    def filled(command: List[str]) -> List[str]:
        words: List[str] = []
        for word in command:
            words += map(str, sources) if word == "{sources}" else [re.sub(r"\{(\w+)\}", lambda key: str(values[key[1]]), word)]
        return words

    if language["compile"]:
        headers = {file.parent for file in own_files(folder) if file.suffix in HEADERS and main.suffix in (".c", ".cpp")}
        flags = [word for place in sorted(headers) for word in ("-iquote", str(place))]
        compiled = run(Program(filled(language["compile"]) + flags, folder, GENEROUS, False), b"")
        if compiled.code != 0:
            return None, compiled.errors.replace(bytes(folder / "source") + b"/", b"")
    limits = Limits(language["seconds"], language["memory"], EXERCISE["output"])
    return Program(filled(language["run"]), folder, limits, False), b""


def sources_in(folder: Path) -> List[Path]:
    return sorted((file for file in own_files(folder) if language_of(file)), key=lambda file: (file.stem.lower() != "main", file))


def build_checker(scratch: str) -> Program:
    folder = Path(tempfile.mkdtemp(dir=scratch), "checker")
    shutil.copytree(SOURCE / "checker", folder)
    (folder / "build").chmod(0o755)
    built = run(Program([str(folder / "build")], folder, GENEROUS, True), b"")
    if built.code != 0:
        sys.exit(f"the checker does not compile: {built.errors!r}")
    (folder / "run").chmod(0o755)
    return Program([str(folder / "run")], folder, GENEROUS, True)


def check(checker: Program, test: Path, output: bytes) -> str:
    arguments = [str(test), str(test.with_suffix(".ans")), f"{checker.folder}/", *EXERCISE["checker_arguments"]]
    checked = run(checker._replace(command=checker.command + arguments), output)
    if checked.code in (42, 43):
        return ACCEPTED if checked.code == 42 else WRONG
    # With no results, Gradescope tells the student that the autograder failed.
    sys.exit(f"the checker exited with {checked.code} on {test.name}: {checked.errors!r}")


def judge(program: Program, checker: Optional[Program], tests: List[Path]) -> List[Run]:
    runs: List[Run] = []
    for test in tests:
        if sum(earlier.verdict in PAST_A_LIMIT for earlier in runs) >= MAX_STOPPED_RUNS:
            runs.append(Run("skipped", 0, b"", b""))
            continue
        result = run(program, test.read_bytes())
        verdict = result.verdict
        if verdict == ACCEPTED:
            verdict = check(checker, test, result.output) if checker else compare(test.read_bytes(), test.with_suffix(".ans").read_bytes(), result.output)
        runs.append(result._replace(verdict=verdict, output=result.output[: SHOWN_BYTES + 1]))
    return runs


def choose(checker: Optional[Program], samples: List[Path], scratch: str) -> Tuple[Optional[Program], bytes]:
    """Of the ways to build what was handed in, the one that passes the most samples."""
    home = Path(tempfile.mkdtemp(dir=scratch), "submission")
    shutil.copytree(ROOT / "submission", home, symlinks=True)
    unpack_zips(home)
    for file in own_files(home):
        adapt(file)
    sources = sources_in(home)[:MAX_CANDIDATES]
    ways = [(main, is_alone) for is_alone in (False, True)[: len(sources)] for main in sources]
    best: Optional[Program] = None
    most_passed = -1
    complaints = []
    for main, is_alone in ways:
        program, said = build(home, main, is_alone, scratch)
        complaints.append(said)
        if program:
            passed = sum(result.verdict == ACCEPTED for result in judge(program, checker, samples))
            if passed > most_passed:
                best, most_passed = program, passed
            if passed == len(samples):
                break
    return best, complaints[0] if complaints else WORDS["no_program"].encode()


def shown(heading: str, text: bytes) -> str:
    cut = "\n…" if len(text) > SHOWN_BYTES else ""
    return f"{WORDS[heading]}:\n{text[:SHOWN_BYTES].decode('utf-8', 'replace').rstrip()}{cut}\n\n"


def failure(test: Path, result: Run) -> str:
    text = WORDS[result.verdict] + "\n\n" + shown("input", test.read_bytes())
    text += shown("expected", test.with_suffix(".ans").read_bytes()) + shown("actual", result.output)
    return text + (shown("standard_error", result.errors) if result.errors else "")


def entry(name: str, is_passed: bool, output: str, **scores: float) -> Dict[str, Any]:
    status = "passed" if is_passed else "failed"
    return {"name": name, "status": status, "output": output, "output_format": "text", "visibility": "visible", **scores}


def results(tests: List[Path], runs: List[Run]) -> Dict[str, Any]:
    """Of the hidden tests, only the shortest that fails is shown."""
    passed = [result.verdict == ACCEPTED for result in runs]
    samples: int = EXERCISE["samples"]
    groups = EXERCISE["groups"]
    entries = []
    for at in range(samples):
        scores = {} if groups else {"score": int(passed[at]), "max_score": 1}
        entries.append(entry(f"{WORDS['sample']}{at + 1}", passed[at], "" if passed[at] else failure(tests[at], runs[at]), **scores))
    if len(tests) > samples:
        counts = Counter(result.verdict for result in runs[samples:])
        text = "".join(f"{WORDS[verdict]}: {count}\n" for verdict, count in counts.most_common())
        failed = [at for at in range(samples, len(tests)) if runs[at].verdict not in (ACCEPTED, "skipped")]
        if failed and all(passed[:samples]):
            at = min(failed, key=lambda at: tests[at].stat().st_size)
            text += f"\n{WORDS['smallest']}: {failure(tests[at], runs[at])}"
        scores = {} if groups else {"score": sum(passed[samples:]), "max_score": len(tests) - samples}
        entries.append(entry(WORDS["hidden"], all(passed[samples:]), text, **scores))
    if not groups:
        return {"score": sum(passed), "tests": entries}
    points = Fraction(EXERCISE["points"])
    total = Fraction(EXERCISE["total_weight"])
    won = points
    for group in groups:
        is_constant = group["yields_to_constant"] and sum(passed) == len(group["tests"])
        is_won = all(passed[at] for at in group["tests"]) and not is_constant
        share = points * Fraction(group["weight"]) / total
        won = max(Fraction(0), won - share * (not is_won))
        entries.append(entry(group["name"], is_won, "", score=float(share * is_won), max_score=float(share)))
    return {"score": float(points) if won == points else int(won * 100) / 100, "tests": entries}


def grade(scratch: str) -> Dict[str, Any]:
    tests = sorted((SOURCE / "tests").glob("*.in"))
    checker = None if EXERCISE["checker_arguments"] is None else build_checker(scratch)
    program, said = choose(checker, tests[: max(1, min(5, EXERCISE["samples"]))], scratch)
    if not program:
        return {"score": 0, "output": WORDS["compile-error"] + "\n\n" + said.decode("utf-8", "replace"), "tests": []}
    return results(tests, judge(program, checker, tests))


def main() -> None:
    # Programs run as another user, who must not read the answers.
    SOURCE.chmod(0o700)
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o711)
        graded = grade(scratch)
    (ROOT / "results").mkdir(exist_ok=True)
    (ROOT / "results/results.json").write_text(json.dumps({**graded, "output_format": "text"}))


main()
