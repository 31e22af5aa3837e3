//! `validate` and `solve`, against C and against checktestdata.

use std::path::Path;
use std::process::Command;

use crate::measure::{Bench, Entry, compare, race};
use crate::{byte_loop, inputs};

const OPTICAL_C: &str = "benches/formats/optical-mark/reader.c";

pub fn optical_mark(bench: &Bench) {
    let [small, large, huge] =
        [5, 50, 500].map(|megabytes| inputs::optical_mark(&bench.path(""), megabytes));
    let byte_loop =
        |mode: &str| Entry::new("Rust byte loop", std::env::current_exe().unwrap(), &[mode]);
    let ours = |command: &str| Entry::gabarito(&[command, "optical-mark"]);

    let validators = [
        bench.c_program("C scanf", OPTICAL_C, &[]),
        ours("validate"),
        byte_loop(byte_loop::VALIDATE),
    ];
    compare(
        "validate optical-mark",
        &large,
        &mut validators.map(|entry| entry.reading(&large)),
    );

    let solvers = || {
        [
            bench.c_program("C scanf, putchar", OPTICAL_C, &["-DSOLVE"]),
            ours("solve"),
            byte_loop(byte_loop::SOLVE),
        ]
    };
    compare(
        "solve optical-mark",
        &large,
        &mut solvers().map(|entry| entry.reading(&large)),
    );
    for (position, entry) in solvers().into_iter().enumerate() {
        let output = bench.path(&format!("{position}.out"));
        entry.reading(&large).write_to(&output);
        assert!(
            Command::new("cmp")
                .arg(bench.path("0.out"))
                .arg(output)
                .status()
                .unwrap()
                .success(),
            "the solvers disagree"
        );
    }
    println!(
        "  the output is {:.1} MiB",
        bench.path("0.out").metadata().unwrap().len() as f64 / f64::from(1 << 20)
    );

    let sample = inputs::create(bench.path("sample.in"), |out, _| {
        writeln!(out, "1\n0 255 255 255 255\n0")
    });
    println!("\ngrowth: a sample, 50 MB, 500 MB");
    for command in ["validate", "solve"] {
        let costs = race(&mut [&sample, &large, &huge].map(|input| ours(command).reading(input)));
        let [sample, large, huge] = [0, 1, 2].map(|size| costs[size].cpu * 1e3);
        println!(
            "  {command:<9} {sample:.1} ms, {large:.0} ms, {huge:.0} ms ({:.1}x) in {:.1} MiB",
            huge / large,
            costs[2].peak_mib
        );
    }
    against_checktestdata(&small);
}

fn against_checktestdata(input: &Path) {
    if Command::new("pyctd").arg("--help").output().is_err() {
        return println!(
            "\nskipped: the comparison with checktestdata needs `pip install checktestdata`"
        );
    }
    let theirs = Entry::new(
        "checktestdata (PyPI)",
        "pyctd",
        &["benches/formats/optical-mark/input.ctd"],
    );
    compare(
        "validate optical-mark",
        input,
        &mut [theirs, Entry::gabarito(&["validate", "optical-mark"])]
            .map(|entry| entry.reading(input)),
    );
}

pub fn formats(bench: &Bench) {
    let formats: [(&str, &str, inputs::Writer); 4] = [
        (
            "integers",
            "one line of 5 million integers",
            inputs::integers,
        ),
        ("grid", "a 5000 x 5000 grid", inputs::grid),
        (
            "decimals",
            "a million rows of three decimals",
            inputs::decimals,
        ),
        ("tree", "a tree of a million edges", inputs::tree),
    ];
    for (name, title, write) in formats {
        let (spec, input) = (
            format!("benches/formats/{name}"),
            inputs::create(bench.path(name), write),
        );
        let entries = [
            bench.c_program("C scanf", &format!("{spec}/reader.c"), &[]),
            Entry::gabarito(&["validate", &spec]),
        ];
        compare(
            title,
            &input,
            &mut entries.map(|entry| entry.reading(&input)),
        );
    }
}
