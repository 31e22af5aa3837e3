//! Specs whose files are compiled into the binary.

use std::path::Path;

use include_dir::{Dir, DirEntry, File, include_dir};

/// What `new` writes.
pub(super) static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/spec/starter");

/// The files of a built-in exercise.
#[derive(Debug)]
pub(crate) struct Embedded {
    pub name: &'static str,
    pub manifest: &'static str,
    pub grammar: &'static str,
    pub statement: &'static str,
    pub folder: Dir<'static>,
}

/// Embeds `spec/NAME/` and `grammar/NAME.pest`. `include_dir!` takes nothing but a literal, so the
/// folder is spelled out.
macro_rules! embed {
    ($name:literal, $folder:tt) => {
        $crate::spec::Embedded {
            name: $name,
            manifest: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/spec/",
                $name,
                "/spec.toml"
            )),
            grammar: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/grammar/",
                $name,
                ".pest"
            )),
            statement: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/spec/",
                $name,
                "/statement.md"
            )),
            folder: include_dir::include_dir!($folder),
        }
    };
}
pub(crate) use embed;

impl Embedded {
    /// Every file of its folder, by its path inside that.
    pub(crate) fn files(&'static self) -> Vec<(&'static Path, &'static [u8])> {
        let files = files_in(&self.folder).into_iter();
        files.map(|file| (file.path(), file.contents())).collect()
    }
}

/// Every file under `folder`, at any depth.
pub(super) fn files_in<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    let mut files = Vec::new();
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => files.extend(files_in(inner)),
            DirEntry::File(file) => files.push(file),
        }
    }
    files
}
