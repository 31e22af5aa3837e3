//! `generate`, against a generator in C.

use crate::measure::{Bench, Entry, megabytes_of, race};

const SPEC: &str = "benches/formats/integers";

pub fn generating(bench: &Bench) {
    let mut entries = vec![bench.c_program("C printf", &format!("{SPEC}/generator.c"), &[])];
    // Seeds differ in how the values are distributed, and so in how long they are.
    for seed in ["1", "2", "3", "4"] {
        let mut entry = Entry::gabarito(&["generate", SPEC, "--size", "max", "--seed", seed]);
        entry.name = format!("gabarito, seed {seed}");
        entries.push(entry);
    }
    let costs = race(&mut entries);

    println!("\none line of 5 million integers; gabarito also validates what it wrote");
    let output = bench.path("out");
    for (entry, cost) in entries.iter_mut().zip(&costs) {
        entry.write_to(&output);
        let megabytes = megabytes_of(&output);
        println!(
            "  {:<20} {megabytes:>5.1} MB {:>7.0} ms {:>5.0} MB/s {:>5.1}x",
            entry.name,
            cost.cpu * 1e3,
            megabytes / cost.cpu,
            costs[0].cpu / cost.cpu
        );
    }
}
