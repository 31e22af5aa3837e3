//! The cases in `spec/<name>/data/`: valid, solved to the byte, and locked.

use std::fs;

use crate::support::{BUILT_INS, Folder, exact, files_under, lock, repository, stem};

#[test]
fn every_golden_case_gives_its_answer() {
    for name in BUILT_INS {
        let mut outputs = String::new();
        for path in files_under(&repository(&format!("spec/{name}/data")), ".in") {
            let input = fs::read(&path).unwrap();
            let folder = Folder::new();
            folder.pipe(&input, &format!("validate {name}")).success();
            let output = folder.pipe(&input, &format!("solve {name}")).success();
            let answer = fs::read_to_string(path.with_extension("ans")).unwrap();
            assert_eq!(output, answer, "{}", path.display());
            outputs += &format!("== {}\n{}\n", stem(&path), exact(&output));
        }
        lock(&format!("golden-{name}"), &outputs);
    }
}

#[test]
fn explanations_show_the_working() {
    let cases = [
        (
            "final-grade",
            "5\n1 10 10 10 10 10 10 10 10 10\n2 6 6 6 6 6 6 6 0 0\n3 0 0 0 0 10 0 0 0 0\n4 4.5 4.5 4.5 4.5 0 4.5 4.49 0 0\n5 1 2 3 4 5 6 7 0 5.5\n",
        ),
        (
            "resit",
            "4\n0.00 10.00 10.00 10.00 8.00 10.00 6.00 8.00 0.00 0.00 7.50 0.00\n\
             10.00 10.00 10.00 10.00 7.50 0.00 7.60 0.00 10.00 10.00 6.70 7.00\n\
             10.00 10.00 9.78 9.35 9.23 8.33 8.13 7.77 6.16 0.00 0.00 0.00\n\
             10.00 10.00 10.00 10.00 5.00 10.00 7.60 10.00 10.00 10.00 7.80 0.00\n",
        ),
        (
            "optical-mark",
            "2\n255 255 127 255 255\n200 1 200 200 127\n1\n200 128 200 200 200\n0\n",
        ),
    ];
    let mut transcripts = String::new();
    for (name, input) in cases {
        let run = Folder::new().pipe(input, &format!("solve {name} --explain"));
        transcripts += &run.transcript(name);
    }
    lock("explain", &transcripts);
}
