//! How `grade` grows with the class.

use std::fs;

use crate::inputs;
use crate::measure::{Bench, Entry, race};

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
    fs::write(bench.path("policy.toml"), POLICY).unwrap();
    let class = |size: usize| {
        let sheet = inputs::create(bench.path(&format!("{size}.csv")), |out, rng| {
            writeln!(
                out,
                "id,name,Resit,x1,x2,x3{}",
                (1..=17).map(|item| format!(",w{item}")).collect::<String>()
            )?;
            let scores = |rng: &mut fastrand::Rng| {
                (0..20)
                    .map(|_| format!(",{}.{:02}", rng.u8(..10), rng.u8(..100)))
                    .collect::<String>()
            };
            (0..size).try_for_each(|id| writeln!(out, "{id:07},Student {id},{}", scores(rng)))
        });
        Entry::gabarito(&[
            "grade",
            sheet.to_str().unwrap(),
            "--policy",
            bench.path("policy.toml").to_str().unwrap(),
            "--format",
            "csv",
        ])
    };
    let sizes = [10_000, 100_000];
    let costs = race(&mut sizes.map(class));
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
