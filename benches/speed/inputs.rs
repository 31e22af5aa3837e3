//! Large valid inputs, with uniformly random values.

use std::array;
use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;

pub type Writer = fn(&mut dyn Write, &mut Rng) -> Result<()>;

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

pub fn integers(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const COUNT: usize = 5_000_000;
    writeln!(out, "{COUNT}")?;
    for position in 1..=COUNT {
        let value = rng.i32(-1_000_000_000..=1_000_000_000);
        let separator = if position < COUNT { ' ' } else { '\n' };
        write!(out, "{value}{separator}")?;
    }
    Ok(())
}

pub fn grid(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
    const SIDE: usize = 5000;
    writeln!(out, "{SIDE} {SIDE}")?;
    let mut cell = || if rng.bool() { '.' } else { '#' };
    for _ in 0..SIDE {
        let row: String = (0..SIDE).map(|_| cell()).collect();
        writeln!(out, "{row}")?;
    }
    Ok(())
}

pub fn decimals(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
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
pub fn tree(out: &mut dyn Write, rng: &mut Rng) -> Result<()> {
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
