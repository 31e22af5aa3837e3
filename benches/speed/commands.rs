//! The commands and the library's calls that no other section times, on a tiny input and on a large one.

use std::fs::{self, File};
use std::path::Path;
use std::time::Instant;

use gabarito::{Size, Spec};

use crate::inputs;
use crate::measure::{Bench, Cost, Entry, megabytes_of, race_for};

const ROUNDS: usize = 3;
/// The numbers of the tiny input, and of the large one.
const COUNTS: [usize; 2] = [3, 1_800_000];
const GRAMMAR: &str = "file = { n ~ \"\\n\" ~ (x ~ \"\\n\")* }\nn = { int }\nx = { int }\n";
const MANIFEST: &str = "\
solution = 'solution.py'
output.compare = 'lenient'
[rules]
n.range = '1..=2*10^6'
x = { count = 'n', range = '0..=10^9' }";
/// It prints the numbers that it is given.
const SOLUTION: &str = "import sys\ninput()\nsys.stdout.write(sys.stdin.read())";

pub fn commands(bench: &Bench) {
    let folder = bench.path("echo");
    fs::create_dir(&folder).unwrap();
    for (name, text) in [
        ("input.pest", GRAMMAR),
        ("spec.toml", MANIFEST),
        ("solution.py", SOLUTION),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    for count in COUNTS {
        let input = inputs::create(bench.path("echo.in"), |out, rng| {
            writeln!(out, "{count}")?;
            (0..count).try_for_each(|_| writeln!(out, "{}", rng.u32(..1_000_000_000)))
        });
        println!("\n{count} numbers, {:.1} MB", megabytes_of(&input));
        time_commands(bench, &folder, &input);
        time_calls(&Spec::load(&folder).unwrap(), &input);
    }
}

fn time_commands(bench: &Bench, spec: &Path, input: &Path) {
    let (right, talkative) = (bench.path("right.out"), bench.path("talkative.out"));
    let [spec, input, right_name, talkative_name] =
        [spec, input, &right, &talkative].map(|path| path.to_str().unwrap());
    Entry::gabarito(&["solve", spec, input]).write_to(&right);
    let mut greeting = File::create(&talkative).unwrap();
    std::io::copy(&mut &b"Here are the numbers:\n"[..], &mut greeting).unwrap();
    std::io::copy(&mut File::open(&right).unwrap(), &mut greeting).unwrap();

    let commands: [(&str, &[&str]); 7] = [
        ("list", &["list"]),
        ("show", &["show", spec]),
        ("validate", &["validate", spec, input]),
        ("parse", &["parse", spec, input]),
        ("solve", &["solve", spec, input]),
        ("check", &["check", spec, input, right_name]),
        (
            "check, with a greeting",
            &["check", spec, input, talkative_name],
        ),
    ];
    let costs = race_for(
        ROUNDS,
        &mut commands.map(|(_, words)| Entry::gabarito(words)),
    );
    for ((name, _), Cost { cpu, peak_mib, .. }) in commands.iter().zip(costs) {
        println!("  {name:<24} {:>8.1} ms {peak_mib:>6.0} MiB", cpu * 1e3);
    }
}

fn time_calls(spec: &Spec, input: &Path) {
    let input = fs::read(input).unwrap();
    let size = if input.len() < 100 {
        Size::Small
    } else {
        Size::Max
    };
    let calls: [(&str, &dyn Fn() -> bool); 4] = [
        ("Spec::from_str", &|| Spec::from_str(GRAMMAR, "").is_ok()),
        ("Spec::validate", &|| {
            spec.validate(&input[..]).unwrap().is_valid()
        }),
        ("Spec::parse", &|| spec.parse(&input[..]).is_ok()),
        ("Spec::generate", &|| spec.generate(1, size).is_ok()),
    ];
    for (name, call) in calls {
        let mut times = [(); ROUNDS].map(|()| {
            let start = Instant::now();
            assert!(call(), "{name} failed");
            start.elapsed()
        });
        times.sort();
        println!(
            "  {name:<24} {:>8.3} ms",
            times[ROUNDS / 2].as_secs_f64() * 1e3
        );
    }
}
