//! Large valid inputs, with uniformly random values.

use std::array;
use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;

pub type Writer = fn(&mut dyn Write, &mut Rng) -> Result<()>;

/// Each folder of `benches/formats` that has a spec, what its input is, and how that is written.
pub const FORMATS: [(&str, &str, Writer); 15] = [
    ("integers", "one line of 5 million integers", integers),
    ("matrix", "a 2000 x 2000 matrix", matrix),
    ("decimals", "a million rows of three decimals", decimals),
    ("commands", "`add 5`, `sum 3 9` and `pop`", commands),
    ("words", "a word and a number", words),
    ("sentinel", "pairs until `0 0`", sentinel),
    (
        "related",
        "pairs with a moving bound and an assert",
        related,
    ),
    ("cases", "100,000 cases of 30 integers", cases),
    ("grid", "a 5000 x 5000 grid", grid),
    ("tree", "a tree of a million edges", tree),
    (
        "graph",
        "a simple, connected graph of a million edges",
        graph,
    ),
    ("names", "at most 250 different names", names),
    ("symmetric", "a symmetric 2000 x 2000 matrix", symmetric),
    ("polygon", "a convex polygon of a million vertices", polygon),
    ("expression", "an expression with brackets", expression),
];
const LINES: usize = 1_500_000;
const MILLION: u32 = 1_000_000;

/// Fills the file at `path` through `write`, always from the same seed, and gives the path back.
pub fn create(
    path: PathBuf,
    write: impl FnOnce(&mut dyn Write, &mut Rng) -> Result<()>,
) -> PathBuf {
    let mut out = BufWriter::new(File::create(&path).unwrap());
    write(&mut out, &mut Rng::with_seed(1)).unwrap();
    out.flush().unwrap();
    path
}

/// An input of optical-mark with one question.
pub fn optical_mark_sample(path: PathBuf) -> PathBuf {
    create(path, |out, _| writeln!(out, "1\n0 255 255 255 255\n0"))
}

pub fn optical_mark(folder: &Path, megabytes: usize) -> PathBuf {
    let path = folder.join(format!("optical-mark-{megabytes}.in"));
    create(path, |out, rng| {
        let mut written = 0;
        while written < megabytes * 1_000_000 {
            let sheet = optical_mark_sheet(rng);
            out.write_all(sheet.as_bytes())?;
            written += sheet.len();
        }
        writeln!(out, "0")
    })
}

fn optical_mark_sheet(rng: &mut Rng) -> String {
    let rows = rng.u8(1..);
    let mut sheet = format!("{rows}\n");
    for _ in 0..rows {
        let grays: [String; 5] = array::from_fn(|_| rng.u8(..).to_string());
        sheet += &grays.join(" ");
        sheet.push('\n');
    }
    sheet
}

fn integers(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const COUNT: usize = 5_000_000;
    writeln!(out, "{COUNT}")?;
    for position in 1..=COUNT {
        let value = rng.i32(-1_000_000_000..=1_000_000_000);
        let separator = if position < COUNT { ' ' } else { '\n' };
        write!(out, "{value}{separator}")?;
    }
    Ok(())
}

fn grid(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const SIDE: usize = 5000;
    writeln!(out, "{SIDE} {SIDE}")?;
    let mut cell = || if rng.bool() { '.' } else { '#' };
    for _ in 0..SIDE {
        let row: String = (0..SIDE).map(|_| cell()).collect();
        writeln!(out, "{row}")?;
    }
    Ok(())
}

fn decimals(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const ROWS: usize = 1_000_000;
    writeln!(out, "{ROWS}")?;
    for _ in 0..ROWS {
        let [x, y, z] = array::from_fn(|_| rng.f64() * 2000.0 - 1000.0);
        writeln!(out, "{x:.6} {y:.6} {z:.6}")?;
    }
    Ok(())
}

/// Each node hangs from a random earlier one. Labels and the order of edges are scrambled by
/// arithmetic, since memory that this process holds would be charged to those it starts.
fn tree(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const EDGES: u64 = 1_000_000;
    let label = |node: u64| node * 618_031 % (EDGES + 1) + 1;
    writeln!(out, "{}", EDGES + 1)?;
    for edge in 0..EDGES {
        let node = edge * 414_211 % EDGES + 1;
        let parent = rng.u64(..node);
        writeln!(out, "{} {}", label(node), label(parent))?;
    }
    Ok(())
}

/// Each node is joined to the next ten. Labels and the order of edges are scrambled as a tree's are.
fn graph(out: &mut dyn Write, _: &mut Rng) -> Result<()> {
    const NODES: u64 = 100_000;
    const EDGES: u64 = 10 * NODES;
    let label = |node: u64| node * 61_803 % NODES + 1;
    writeln!(out, "{NODES} {EDGES}")?;
    for edge in (0..EDGES).map(|edge| edge * 414_211 % EDGES) {
        let (node, hop) = (edge / 10, edge % 10 + 1);
        writeln!(out, "{} {}", label(node), label(node + hop))?;
    }
    Ok(())
}

fn row(out: &mut dyn Write, values: impl Iterator<Item = u32>) -> Result<()> {
    let words: Vec<String> = values.map(|value| value.to_string()).collect();
    writeln!(out, "{}", words.join(" "))
}

fn matrix(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    writeln!(out, "2000 2000")?;
    (0..2000).try_for_each(|_| row(out, (0..2000).map(|_| rng.u32(..100))))
}

fn symmetric(out: &mut dyn Write, _: &mut Rng) -> Result<()> {
    let cell = |i: u64, j: u64| Rng::with_seed(i.min(j) << 32 | i.max(j)).u32(..100);
    writeln!(out, "2000")?;
    (0..2000).try_for_each(|i| row(out, (0..2000).map(|j| cell(i, j))))
}

fn cases(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    writeln!(out, "100000")?;
    for _ in 0..100_000 {
        writeln!(out, "30")?;
        row(out, (0..30).map(|_| rng.u32(1..=1_000_000_000)))?;
    }
    Ok(())
}

fn ordered_pair(rng: &mut Rng) -> [u32; 2] {
    let mut pair = [(); 2].map(|()| rng.u32(1..=MILLION));
    pair.sort_unstable();
    pair
}

fn commands(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    writeln!(out, "{LINES}")?;
    (0..LINES).try_for_each(|_| match (rng.u8(..3), ordered_pair(rng)) {
        (0, [value, _]) => writeln!(out, "add {value}"),
        (1, [left, right]) => writeln!(out, "sum {left} {right}"),
        _ => writeln!(out, "pop"),
    })
}

fn word(rng: &mut Rng) -> String {
    (0..rng.u8(1..=15)).map(|_| rng.lowercase()).collect()
}

fn words(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    writeln!(out, "{LINES}")?;
    (0..LINES).try_for_each(|_| writeln!(out, "{} {}", word(rng), rng.u32(..=MILLION)))
}

fn names(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    let names: [String; 250] = array::from_fn(|_| word(rng));
    writeln!(out, "{LINES}")?;
    (0..LINES).try_for_each(|_| writeln!(out, "{}", names[rng.usize(..names.len())]))
}

fn sentinel(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    for _ in 0..LINES {
        writeln!(out, "{} {}", rng.u32(1..=MILLION), rng.u32(..=MILLION))?;
    }
    writeln!(out, "0 0")
}

fn related(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    writeln!(out, "{LINES}")?;
    let pairs = std::iter::repeat_with(|| ordered_pair(rng)).filter(|[a, b]| a + b <= 1_500_000);
    pairs
        .take(LINES)
        .try_for_each(|[a, b]| writeln!(out, "{a} {b}"))
}

/// Along a parabola.
fn polygon(out: &mut dyn Write, _: &mut Rng) -> Result<()> {
    writeln!(out, "{MILLION}")?;
    (-500_000..500_000i64).try_for_each(|x| writeln!(out, "{x} {}", x * x))
}

fn expression(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    let mut depth = 0;
    for _ in 0..750_000 {
        let opened = usize::from(depth < 50 && rng.u8(..3) == 0);
        let closed = usize::from(depth > 0 && rng.u8(..3) == 0);
        depth = depth + opened - closed;
        let sign = if rng.bool() { '+' } else { '-' };
        write!(
            out,
            "{}{}{}{sign}",
            &"("[..opened],
            rng.u32(..1000),
            &")"[..closed]
        )?;
    }
    writeln!(out, "0{}", ")".repeat(depth))
}
