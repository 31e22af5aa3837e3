//! Large valid inputs, with uniformly random values.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;

pub type Writer = fn(&mut dyn Write, &mut Rng) -> Result<()>;

pub fn create(
    path: PathBuf,
    write: impl FnOnce(&mut dyn Write, &mut Rng) -> Result<()>,
) -> PathBuf {
    let mut out = BufWriter::new(File::create(&path).unwrap());
    write(&mut out, &mut Rng::with_seed(1))
        .and_then(|()| out.flush())
        .unwrap();
    path
}

pub fn optical_mark(folder: &Path, megabytes: usize) -> PathBuf {
    create(
        folder.join(format!("optical-mark-{megabytes}.in")),
        |out, rng| {
            let mut written = 0;
            while written < megabytes * 1_000_000 {
                let rows = rng.u8(1..);
                let mut sheet = format!("{rows}\n");
                for _ in 0..rows {
                    sheet += &[(); 5].map(|()| rng.u8(..).to_string()).join(" ");
                    sheet.push('\n');
                }
                out.write_all(sheet.as_bytes())?;
                written += sheet.len();
            }
            writeln!(out, "0")
        },
    )
}

pub fn integers(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const COUNT: usize = 5_000_000;
    writeln!(out, "{COUNT}")?;
    (1..=COUNT).try_for_each(|position| {
        write!(
            out,
            "{}{}",
            rng.i32(-1_000_000_000..=1_000_000_000),
            if position < COUNT { ' ' } else { '\n' }
        )
    })
}

pub fn grid(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const SIDE: usize = 5000;
    writeln!(out, "{SIDE} {SIDE}")?;
    (0..SIDE).try_for_each(|_| {
        writeln!(
            out,
            "{}",
            (0..SIDE)
                .map(|_| if rng.bool() { '.' } else { '#' })
                .collect::<String>()
        )
    })
}

pub fn decimals(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const ROWS: usize = 1_000_000;
    writeln!(out, "{ROWS}")?;
    (0..ROWS).try_for_each(|_| {
        writeln!(
            out,
            "{}",
            [(); 3]
                .map(|()| format!("{:.6}", rng.f64() * 2000.0 - 1000.0))
                .join(" ")
        )
    })
}

/// Each node hangs from a random earlier one. Labels and the order of edges are scrambled by
/// arithmetic, since memory that this process holds would be charged to those it starts.
pub fn tree(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const EDGES: u64 = 1_000_000;
    let label = |node: u64| node * 618_031 % (EDGES + 1) + 1;
    writeln!(out, "{}", EDGES + 1)?;
    (0..EDGES)
        .map(|edge| edge * 414_211 % EDGES + 1)
        .try_for_each(|node| writeln!(out, "{} {}", label(node), label(rng.u64(..node))))
}
