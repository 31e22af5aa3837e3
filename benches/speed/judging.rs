//! `judge`, against merely starting the program, and as the class grows.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::inputs;
use crate::measure::{Bench, race};
use crate::reading::OPTICAL_C;

const TESTS: usize = 1000;

/// The keys of optical-mark with tiny inputs, so that the time goes into starting programs.
const SMALL_MANIFEST: &str = "\
solution = 'built-in:optical-mark'
[rules]
sheet = { count = '1..=3' }
n = { range = '1..=5' }
row = { count = 'n' }
gray = { range = '0..=255' }";

pub fn judging(bench: &Bench) {
    let mut solver = bench.c_program("C", OPTICAL_C, &["-DSOLVE"]).command;
    let program = solver.get_program().to_str().unwrap().to_owned();
    let spec = write_small_spec(bench);
    let spec = spec.to_str().unwrap();
    one_program(bench, spec, &mut solver);
    whole_class(bench, spec, &program);
}

fn write_small_spec(bench: &Bench) -> PathBuf {
    let folder = bench.path("small");
    let grammar = concat!(env!("CARGO_MANIFEST_DIR"), "/grammar/optical-mark.pest");
    fs::create_dir(&folder).unwrap();
    fs::copy(grammar, folder.join("input.pest")).unwrap();
    fs::write(folder.join("spec.toml"), SMALL_MANIFEST).unwrap();
    folder
}

fn one_program(bench: &Bench, spec: &str, solver: &mut Command) {
    let program = solver.get_program().to_str().unwrap();
    let judge = bench.judge(&[spec, program, "--tests", &TESTS.to_string()]);
    let input = inputs::optical_mark_sample(bench.path("small.in"));

    // The median of one timing before the judge's, and two after.
    let mut timings = vec![time_starts(solver, &input)];
    let judged = race(&mut [judge])[0];
    timings.push(time_starts(solver, &input));
    timings.push(time_starts(solver, &input));
    timings.sort_by(f64::total_cmp);
    let started = timings[1];

    println!("\n{TESTS} small tests, wall time");
    println!("  starting the program {:>6.0} ms", started * 1e3);
    println!(
        "  gabarito judge       {:>6.0} ms {:>5.2}x as long, with {:.0} ms of CPU time",
        judged.wall * 1e3,
        judged.wall / started,
        judged.cpu * 1e3
    );
}

/// The seconds that it takes to run `solver` once for each test.
fn time_starts(solver: &mut Command, input: &Path) -> f64 {
    let start = Instant::now();
    for _ in 0..TESTS {
        solver.stdin(File::open(input).unwrap());
        solver.stdout(Stdio::piped());
        let output = solver.output().unwrap();
        assert!(output.status.success());
    }
    start.elapsed().as_secs_f64()
}

fn whole_class(bench: &Bench, spec: &str, program: &str) {
    let judge_class = |size: usize| {
        let folder = bench.path(&format!("class-{size}"));
        fs::create_dir(&folder).unwrap();
        for student in 0..size {
            // Identical programs would be judged once.
            let own = [fs::read(program).unwrap(), student.to_string().into_bytes()].concat();
            fs::write(folder.join(student.to_string()), own).unwrap();
        }
        bench.judge(&[spec, folder.to_str().unwrap(), "--tests", "50"])
    };
    let costs = race(&mut [judge_class(13), judge_class(130)]);
    let small = costs[0].wall;
    let large = costs[1].wall;
    println!(
        "\n50 tests for each of 13 and 130 programs: {small:.2} s, {large:.2} s ({:.1}x)",
        large / small
    );
}
