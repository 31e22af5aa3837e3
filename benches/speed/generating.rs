//! `generate`, against a generator in C.

use crate::inputs::FORMATS;
use crate::measure::{Bench, Entry, megabytes_of, race, race_for};

const SPEC: &str = "benches/formats/integers";
/// Seeds differ in how the values are distributed, and so in how long they are.
const SEEDS: [&str; 4] = ["1", "2", "3", "4"];

pub fn generating(bench: &Bench) {
    against_c(bench);
    println!("\neach format at `--size max`: the slowest and the fastest of four seeds");
    for (name, ..) in FORMATS {
        let spec = format!("benches/formats/{name}");
        let mut entries = SEEDS
            .map(|seed| Entry::gabarito(&["generate", &spec, "--size", "max", "--seed", seed]));
        let costs = race_for(3, &mut entries);
        let output = bench.path("out");
        let mut speeds = Vec::new();
        for (entry, cost) in entries.iter_mut().zip(&costs) {
            entry.write_to(&output);
            speeds.push(megabytes_of(&output) / cost.cpu);
        }
        speeds.sort_by(f64::total_cmp);
        println!(
            "  {name:<12} {:>5.0} to {:>3.0} MB/s",
            speeds[0],
            speeds[SEEDS.len() - 1]
        );
    }
}

fn against_c(bench: &Bench) {
    let mut entries = vec![bench.c_program("C printf", &format!("{SPEC}/generator.c"), &[])];
    for seed in SEEDS {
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
