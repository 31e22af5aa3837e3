//! `judge` on a class in each language, against building each program and starting it for each test.

use std::fs;

use crate::measure::{Bench, Entry, race_for};

/// A round takes many seconds.
const ROUNDS: usize = 3;
const STUDENTS: usize = 12;
const TESTS: usize = 200;
/// The loop takes as long for each program, so it is timed on only so many.
const LOOPED: usize = 2;

struct Language {
    name: &'static str,
    file: &'static str,
    source: &'static str,
    comment: &'static str,
    /// Shell commands, for the student's folder.
    build: &'static str,
    run: &'static str,
}

const LANGUAGES: [Language; 6] = [
    Language {
        name: "Python",
        file: "main.py",
        source: "print(2 * int(input()))",
        comment: "#",
        build: "true",
        run: "$python main.py",
    },
    Language {
        name: "C",
        file: "main.c",
        source: "#include <stdio.h>\nint main(void) { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", 2 * n); }",
        comment: "//",
        build: "gcc -O2 -o ../../program main.c -lm",
        run: "../../program",
    },
    Language {
        name: "C-array",
        file: "main.c",
        source: "#include <stdio.h>\nint main(void) { long n[2]; scanf(\"%ld\", n); n[1] = n[0];
            printf(\"%ld\\n\", n[0] + n[1]); }",
        comment: "//",
        build: "gcc -O2 -o ../../program main.c -lm",
        run: "../../program",
    },
    Language {
        name: "Node",
        file: "main.js",
        source: "console.log(2 * require('fs').readFileSync(0, 'utf8'));",
        comment: "//",
        build: "true",
        run: "node main.js",
    },
    Language {
        name: "C++",
        file: "main.cpp",
        source: "#include <bits/stdc++.h>\nint main() { long n; std::cin >> n; std::cout << 2 * n << '\\n'; }",
        comment: "//",
        build: "g++ -O2 -std=gnu++20 -o ../../program main.cpp",
        run: "../../program",
    },
    Language {
        name: "Java",
        file: "Main.java",
        source: "class Main { public static void main(String[] words) {
            System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
        comment: "//",
        build: "javac -d ../.. Main.java",
        run: "java -cp ../.. Main",
    },
];
/// A shim such as pyenv's would make the plain start look slower than it is.
pub const FIND_PYTHON: &str = "python=$(python3 -c 'import sys; print(sys.executable)')";

pub fn classes(bench: &Bench) {
    let spec = bench.path("double");
    fs::create_dir(&spec).unwrap();
    let grammar = "file = { n ~ \"\\n\" }\nn = { int }\n";
    let manifest = "solution = 'solution.py'\n[rules]\nn.range = '0..=10^6'\n";
    fs::write(spec.join("input.pest"), grammar).unwrap();
    fs::write(spec.join("spec.toml"), manifest).unwrap();
    fs::write(spec.join("solution.py"), LANGUAGES[0].source).unwrap();
    fs::write(bench.path("input"), "21\n").unwrap();

    println!("\nA class on small tests, CPU time");
    for language in LANGUAGES {
        let class = write_class(bench, &language);
        let script = format!(
            "{FIND_PYTHON}; for student in $(seq {LOOPED}); do cd {class}/$student; {}; \
             for test in $(seq {TESTS}); do {} < ../../input; done; done",
            language.build, language.run
        );
        let plain = Entry::new("plain", "sh", &["-c", &script]);
        let judge = bench.judge(&[
            spec.to_str().unwrap(),
            &class,
            "--tests",
            &TESTS.to_string(),
        ]);
        let costs = race_for(ROUNDS, &mut [plain, judge]);
        let (plain, judged) = (costs[0].cpu * (STUDENTS / LOOPED) as f64, costs[1].cpu);
        println!(
            "  {:<7} {STUDENTS} programs, {TESTS} tests: plain {plain:>5.1} s, judge {judged:>5.1} s: {:.1}x as fast",
            language.name,
            plain / judged
        );
    }
}

/// Returns its folder. No two programs are the same.
fn write_class(bench: &Bench, language: &Language) -> String {
    let class = bench.path(language.name);
    for student in 1..=STUDENTS {
        let folder = class.join(student.to_string());
        fs::create_dir_all(&folder).unwrap();
        let source = format!("{}\n{} {student}\n", language.source, language.comment);
        fs::write(folder.join(language.file), source).unwrap();
    }
    class.to_str().unwrap().to_owned()
}
