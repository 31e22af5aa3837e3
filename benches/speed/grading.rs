//! How `grade` grows with the class.

use std::fs;
use std::io::{Result, Write};

use fastrand::Rng;

use crate::inputs;
use crate::measure::{Bench, Entry, race};

const EXAMS: usize = 3;
const WORK_ITEMS: usize = 17;

const POLICY: &str = r#"
pass = 6
letters = { A = 8.5, B = 7, C = 6, F = 0 }
resit = { column = "Resit", replaces = "Exams" }

[[group]]
name = "Exams"
weight = 7
items = ["x1", "x2", "x3"]
max = 10

[[group]]
name = "Work"
weight = 3
items = ["w*"]
max = { "w*" = 10, w1 = 12, w2 = 15, w3 = 25 }
drop_lowest = 4
"#;

pub fn grading(bench: &Bench) {
    let policy = bench.path("policy.toml");
    fs::write(&policy, POLICY).unwrap();
    let policy = policy.to_str().unwrap();
    let grade_class = |size: usize| {
        let path = bench.path(&format!("{size}.csv"));
        let sheet = inputs::create(path, |out, rng| write_sheet(out, rng, size));
        let sheet = sheet.to_str().unwrap();
        Entry::gabarito(&["grade", sheet, "--policy", policy, "--format", "csv"])
    };
    let sizes = [10_000, 100_000];
    let costs = race(&mut sizes.map(grade_class));
    println!("\n20 items, 4 dropped among unequal maxima, and most students needing a resit");
    for (size, cost) in sizes.iter().zip(&costs) {
        println!(
            "  {size:>6} students {:>6.2} s wall {:>6.2} s CPU {:>5.0} MiB {:>5.1}x",
            cost.wall,
            cost.cpu,
            cost.peak_mib,
            cost.cpu / costs[0].cpu
        );
    }
}

/// Random scores, and no resit yet.
fn write_sheet(out: &mut dyn Write, rng: &mut Rng, students: usize) -> Result<()> {
    write!(out, "id,name,Resit,x1,x2,x3")?;
    for item in 1..=WORK_ITEMS {
        write!(out, ",w{item}")?;
    }
    writeln!(out)?;
    for id in 0..students {
        write!(out, "{id:07},Student {id},")?;
        for _ in 0..EXAMS + WORK_ITEMS {
            write!(out, ",{}.{:02}", rng.u8(..10), rng.u8(..100))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
