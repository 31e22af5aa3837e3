//! Which files of an imported folder were taken or changed, so that none is lost in silence.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge::as_test_data;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::files;
use support::text::quote;

#[derive(Default)]
pub(super) struct Ledger {
    /// The real paths of the files and whole folders that were taken.
    taken: BTreeSet<PathBuf>,
    converted: Vec<PathBuf>,
    /// The files that have lost their CRs.
    unified: Vec<PathBuf>,
}

impl Ledger {
    pub(super) fn take(&mut self, path: &Path) {
        self.taken.extend(path.canonicalize());
    }

    /// Reads a test's file, which is meant byte for byte unless Windows saved it as Unicode.
    pub(super) fn data(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.take(path);
        let bytes = files::read(path)?;
        let data = as_test_data(bytes.clone());
        if data != bytes {
            self.converted.push(path.to_owned());
        }
        Ok(data)
    }

    /// Reads a test's file that may have been written on Windows.
    pub(super) fn lines(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.data(path)?;
        let length = bytes.len();
        let plain = files::with_plain_line_ends(bytes);
        if plain.len() < length {
            self.unified.push(path.to_owned());
        }
        Ok(plain)
    }

    /// Reads a test's file that may also be in an old encoding. A NUL shows that it is no text.
    pub(super) fn text(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.lines(path)?;
        if str::from_utf8(&bytes).is_ok() || bytes.contains(&0) {
            return Ok(bytes);
        }
        self.converted.push(path.to_owned());
        Ok(files::decode(&bytes).into())
    }

    /// Names what was changed, and all under `root` that was not taken.
    pub(super) fn warnings(&self, root: &Path) -> Result<Vec<Diagnostic>> {
        let left = self.left_in(root)?;
        let mut warnings = Vec::new();
        for (message, paths) in [
            ("converted to plain UTF-8", &self.converted),
            ("Windows line ends were made plain in", &self.unified),
            ("left out, since a spec has no use for them", &left),
        ] {
            let names = Vec::from_iter(paths.iter().map(|path| shown(root, path)));
            warnings.extend(Diagnostic::warning_of(message, &names));
        }
        Ok(warnings)
    }

    /// Lists what was not taken. A folder of which nothing was taken stands for all its files.
    fn left_in(&self, root: &Path) -> Result<Vec<PathBuf>> {
        if !root.is_dir() {
            return Ok(Vec::new());
        }
        let is_taken = |file: &PathBuf| {
            let real = file.canonicalize();
            real.is_ok_and(|real| real.ancestors().any(|place| self.taken.contains(place)))
        };
        let (taken, left): (Vec<_>, Vec<_>) =
            files::files_under(root)?.into_iter().partition(is_taken);
        let touched: BTreeSet<&Path> = taken
            .iter()
            .flat_map(|file| file.ancestors())
            .chain(root.ancestors())
            .collect();
        let top = |file: &PathBuf| {
            let untouched = file
                .ancestors()
                .take_while(|place| !touched.contains(place));
            untouched.last().map(Path::to_owned)
        };
        let mut left: Vec<PathBuf> = left.iter().filter_map(top).collect();
        left.dedup();
        Ok(left)
    }
}

/// The quoted path from `root`. A folder's ends in `/`.
pub(super) fn shown(root: &Path, path: &Path) -> String {
    let inside = path.strip_prefix(root).unwrap_or(path).display();
    quote(format!("{inside}{}", if path.is_dir() { "/" } else { "" }))
}
