//! `generate` against C, and `judge` against merely starting the program.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::Instant;

use crate::inputs;
use crate::measure::{Bench, Entry, race};

const TESTS: usize = 1000;

pub fn generating(bench: &Bench) {
    let ours = |seed: &str| {
        Entry::gabarito(&[
            "generate",
            "benches/formats/integers",
            "--size",
            "max",
            "--seed",
            seed,
        ])
    };
    // Seeds differ in how the values lean, and so in how long they are.
    let mut entries =
        vec![bench.c_program("C printf", "benches/formats/integers/generator.c", &[])];
    entries.extend(["1", "2", "3", "4"].map(|seed| Entry {
        name: format!("gabarito, seed {seed}"),
        ..ours(seed)
    }));
    let costs = race(&mut entries);
    println!("\none line of 5 million integers; gabarito also validates what it wrote");
    for (entry, cost) in entries.iter_mut().zip(&costs) {
        entry.write_to(&bench.path("out"));
        let megabytes = bench.path("out").metadata().unwrap().len() as f64 / 1e6;
        println!(
            "  {:<20} {megabytes:>5.1} MB {:>7.0} ms {:>5.0} MB/s {:>5.1}x",
            entry.name,
            cost.cpu * 1e3,
            megabytes / cost.cpu,
            costs[0].cpu / cost.cpu
        );
    }
}

pub fn judging(bench: &Bench) {
    let mut solver = bench.c_program("C", "benches/formats/optical-mark/reader.c", &["-DSOLVE"]);
    let (program, spec) = (
        solver.command.get_program().to_str().unwrap().to_owned(),
        bench.path("small"),
    );
    fs::create_dir(&spec).unwrap();
    fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/grammar/optical-mark.pest"),
        spec.join("input.pest"),
    )
    .unwrap();
    let rules = "sheet = { count = '1..=3' }\nn = { range = '1..=5' }\nrow = { count = 'n' }\ngray = { range = '0..=255' }";
    fs::write(
        spec.join("spec.toml"),
        format!("solution = 'built-in:optical-mark'\n[rules]\n{rules}"),
    )
    .unwrap();
    let spec = spec.to_str().unwrap();

    let input = inputs::create(bench.path("small.in"), |out, _| {
        writeln!(out, "1\n0 255 255 255 255\n0")
    });
    let mut start_many = || {
        let start = Instant::now();
        for _ in 0..TESTS {
            assert!(
                solver
                    .command
                    .stdin(File::open(&input).unwrap())
                    .stdout(Stdio::piped())
                    .output()
                    .unwrap()
                    .status
                    .success()
            );
        }
        start.elapsed().as_secs_f64()
    };
    let before = start_many();
    let judged = race(&mut [Entry::gabarito(&[
        "judge",
        spec,
        &program,
        "--tests",
        &TESTS.to_string(),
    ])])[0];
    let mut started = [before, start_many(), start_many()];
    started.sort_by(f64::total_cmp);
    println!(
        "\n{TESTS} small tests, wall time\n  starting the program {:>6.0} ms",
        started[1] * 1e3
    );
    println!(
        "  gabarito judge       {:>6.0} ms {:>5.2}x as long, with {:.0} ms of CPU time",
        judged.wall * 1e3,
        judged.wall / started[1],
        judged.cpu * 1e3
    );

    let class = |size: usize| {
        let folder = bench.path(&format!("class-{size}"));
        fs::create_dir(&folder).unwrap();
        (0..size)
            .for_each(|student| _ = fs::copy(&program, folder.join(student.to_string())).unwrap());
        Entry::gabarito(&["judge", spec, folder.to_str().unwrap(), "--tests", "50"])
    };
    let costs = race(&mut [class(13), class(130)]);
    println!(
        "\n50 tests for each of 13 and 130 programs: {:.2} s, {:.2} s ({:.1}x)",
        costs[0].wall,
        costs[1].wall,
        costs[1].wall / costs[0].wall
    );
}
