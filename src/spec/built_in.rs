//! The files of the specs that are embedded in the binary.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

#[derive(Debug)]
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub manifest: &'static str,
    pub grammar: &'static str,
    pub statement: &'static str,
    folder: &'static Dir<'static>,
}

macro_rules! embed {
    ($name:literal, $folder:ident) => {
        BuiltIn {
            name: $name,
            manifest: include_str!(concat!("../../spec/", $name, "/spec.toml")),
            grammar: include_str!(concat!("../../grammar/", $name, ".pest")),
            statement: include_str!(concat!("../../spec/", $name, "/statement.md")),
            folder: &$folder,
        }
    };
}

static FINAL_GRADE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/spec/final-grade");
static OPTICAL_MARK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/spec/optical-mark");
static RESIT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/spec/resit");
/// What `new` writes.
pub(super) static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/spec/starter");

static BUILT_INS: [BuiltIn; 3] =
    [embed!("final-grade", FINAL_GRADE), embed!("optical-mark", OPTICAL_MARK), embed!("resit", RESIT)];

impl BuiltIn {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| built_in.name == name)
    }

    /// Every file of its folder, by its path inside that.
    pub(crate) fn files(&self) -> Vec<(&'static Path, &'static [u8])> {
        files_in(self.folder)
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        BUILT_INS.iter().map(|built_in| built_in.name)
    }
}

pub(super) fn files_in(folder: &'static Dir<'static>) -> Vec<(&'static Path, &'static [u8])> {
    let expand = |entry: &'static DirEntry<'static>| match entry {
        DirEntry::Dir(inner) => files_in(inner),
        DirEntry::File(file) => vec![(file.path(), file.contents())],
    };
    folder.entries().iter().flat_map(expand).collect()
}
