//! `judge` on a class in each language, against building each program and starting it for each test.

use std::fs;

use crate::measure::{Bench, Entry, race};

const STUDENTS: usize = 4;
const TESTS: usize = 200;

struct Language {
    name: &'static str,
    file: &'static str,
    source: &'static str,
    comment: &'static str,
    /// Shell commands, for the student's folder.
    build: &'static str,
    run: &'static str,
}

const LANGUAGES: [Language; 1] = [Language {
    name: "Python",
    file: "main.py",
    source: "print(2 * int(input()))",
    comment: "#",
    // A shim such as pyenv's would make the plain start look slower than it is.
    build: "python=$(python3 -c 'import sys; print(sys.executable)')",
    run: "$python main.py",
}];

pub fn classes(bench: &Bench) {
    let spec = bench.path("double");
    fs::create_dir(&spec).unwrap();
    let grammar = "file = { n ~ \"\\n\" }\nn = { int }\n";
    let manifest = "solution = 'solution.py'\n[rules]\nn.range = '0..=10^6'\n";
    fs::write(spec.join("input.pest"), grammar).unwrap();
    fs::write(spec.join("spec.toml"), manifest).unwrap();
    fs::write(spec.join("solution.py"), LANGUAGES[0].source).unwrap();
    fs::write(bench.path("input"), "21\n").unwrap();

    println!("\n{STUDENTS} programs, {TESTS} small tests each, CPU time");
    for language in LANGUAGES {
        let class = write_class(bench, &language);
        let script = format!(
            "for student in {class}/*; do cd $student; {}; \
             for test in $(seq {TESTS}); do {} < ../../input; done; done",
            language.build, language.run
        );
        let plain = Entry::new("plain", "sh", &["-c", &script]);
        let judge = bench.judge(&[spec.to_str().unwrap(), &class]);
        let costs = race(&mut [plain, judge]);
        let (plain, judged) = (costs[0].cpu, costs[1].cpu);
        println!(
            "  {:<8} plain {plain:>5.1} s, judge {judged:>5.1} s: {:.1}x as fast",
            language.name,
            plain / judged
        );
    }
}

/// Returns its folder. No two programs are the same.
fn write_class(bench: &Bench, language: &Language) -> String {
    let class = bench.path(language.name);
    for student in 0..STUDENTS {
        let folder = class.join(student.to_string());
        fs::create_dir_all(&folder).unwrap();
        let source = format!("{}\n{} {student}\n", language.source, language.comment);
        fs::write(folder.join(language.file), source).unwrap();
    }
    class.to_str().unwrap().to_owned()
}
