//! `validate` and `solve`, against C and against checktestdata.

use std::path::Path;
use std::process::Command;

use crate::measure::{Bench, Entry, MIB, compare, race};
use crate::{byte_loop, inputs};

pub const OPTICAL_C: &str = "benches/formats/optical-mark/reader.c";

pub fn optical_mark(bench: &Bench) {
    let folder = bench.path("");
    let small = inputs::optical_mark(&folder, 5);
    let large = inputs::optical_mark(&folder, 50);
    let huge = inputs::optical_mark(&folder, 500);
    validating(bench, &large);
    solving(bench, &large);
    growth(bench, &large, &huge);
    against_checktestdata(&small);
}

fn gabarito(command: &str) -> Entry {
    Entry::gabarito(&[command, "optical-mark"])
}

fn rust_byte_loop(mode: &str) -> Entry {
    let this_program = std::env::current_exe().unwrap();
    Entry::new("Rust byte loop", this_program, &[mode])
}

fn validating(bench: &Bench, input: &Path) {
    let mut validators = [
        bench.c_program("C scanf", OPTICAL_C, &[]),
        gabarito("validate"),
        rust_byte_loop(byte_loop::VALIDATE),
    ];
    compare("validate optical-mark", input, &mut validators);
}

fn solving(bench: &Bench, input: &Path) {
    let mut solvers = [
        bench.c_program("C scanf, putchar", OPTICAL_C, &["-DSOLVE"]),
        gabarito("solve"),
        rust_byte_loop(byte_loop::SOLVE),
    ];
    compare("solve optical-mark", input, &mut solvers);

    let first_output = bench.path("0.out");
    for (position, solver) in solvers.into_iter().enumerate() {
        let output = bench.path(&format!("{position}.out"));
        solver.reading(input).write_to(&output);
        assert!(are_same(&first_output, &output), "the solvers disagree");
    }
    let bytes = first_output.metadata().unwrap().len();
    println!("  the output is {:.1} MiB", bytes as f64 / MIB);
}

fn are_same(one: &Path, other: &Path) -> bool {
    let status = Command::new("cmp").args([one, other]).status();
    status.unwrap().success()
}

fn growth(bench: &Bench, large: &Path, huge: &Path) {
    let sample = inputs::optical_mark_sample(bench.path("sample.in"));
    println!("\ngrowth: a sample, 50 MB, 500 MB");
    for command in ["validate", "solve"] {
        let mut entries = [&sample, large, huge].map(|input| gabarito(command).reading(input));
        let costs = race(&mut entries);
        let [sample, large, huge] = [0, 1, 2].map(|size| costs[size].cpu * 1e3);
        println!(
            "  {command:<9} {sample:.1} ms, {large:.0} ms, {huge:.0} ms ({:.1}x) in {:.1} MiB",
            huge / large,
            costs[2].peak_mib
        );
    }
}

fn against_checktestdata(input: &Path) {
    if Command::new("pyctd").arg("--help").output().is_err() {
        println!("\nskipped: the comparison with checktestdata needs `pip install checktestdata`");
        return;
    }
    let script = "benches/formats/optical-mark/input.ctd";
    let mut validators = [
        Entry::new("checktestdata (PyPI)", "pyctd", &[script]),
        gabarito("validate"),
    ];
    compare("validate optical-mark", input, &mut validators);
}

/// Other shapes of input, each against its own reader in C.
pub fn formats(bench: &Bench) {
    for (name, title, write) in inputs::FORMATS {
        let spec = format!("benches/formats/{name}");
        let input = inputs::create(bench.path("input"), write);
        let mut validators = [
            bench.c_program("C scanf", &format!("{spec}/reader.c"), &[]),
            Entry::gabarito(&["validate", &spec]),
        ];
        compare(title, &input, &mut validators);
    }
}
