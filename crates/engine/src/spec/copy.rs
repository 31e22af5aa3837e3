//! The files of a new spec: a copy of a built-in, or of another folder.

use std::cmp::Reverse;
use std::path::{Component, Path};

use include_dir::Dir;
use support::bundle::Bundle;
use support::error::Result;
use support::files;
use support::text::toml_string;

use super::built_in::files_in;
use super::manifest::{DEFAULT_GRAMMAR, Reference};
use super::{Home, MANIFEST, Package};

/// The files of a `folder` that is compiled into the binary.
pub fn embedded_files(folder: &Dir<'_>) -> Bundle {
    let mut bundle = Bundle::default();
    for file in files_in(folder) {
        bundle.add(file.path(), file.contents());
    }
    bundle
}

/// The files of `model`. Those that it names outside its folder are brought in, so that the copy
/// stands alone.
pub fn files_of(model: &Package) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    match &model.home {
        Home::BuiltIn(built_in) => bundle = embedded_files(&built_in.folder),
        Home::Folder(folder) => bundle.add_copy("", &folder.join("."))?,
        Home::Text(grammar) => bundle.add(DEFAULT_GRAMMAR, grammar.as_str()),
    }
    let mut manifest = model.manifest.format.manifest.text.clone();
    let mut outside: Vec<&Reference> = model.manifest.references.iter().collect();
    outside.retain(|reference| !stays_inside(&reference.path));
    // From the end, so that each edit leaves the other places where they were.
    outside.sort_by_key(|reference| Reverse(reference.span.start));
    for reference in outside {
        let name = free_name(reference, &bundle);
        let quoted = toml_string(&name);
        manifest.replace_range(reference.span.clone(), &quoted);
        match &model.home {
            // The grammar is all that a built-in keeps outside its folder.
            Home::BuiltIn(built_in) => bundle.add(name, built_in.grammar),
            Home::Folder(folder) => bundle.add_copy(name, &folder.join(&reference.path))?,
            Home::Text(_) => bundle.add_copy(name, &reference.path)?,
        }
    }
    bundle.add(MANIFEST, manifest);
    Ok(bundle)
}

fn stays_inside(path: &Path) -> bool {
    let mut parts = path.components();
    parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// A name for the copy of `reference` that none of the files `taken` has.
fn free_name(reference: &Reference, taken: &Bundle) -> String {
    let mut name = if reference.key == "grammar" {
        DEFAULT_GRAMMAR.to_owned()
    } else {
        files::name_of(&reference.path)
    };
    while taken.has(&name) {
        name = format!("{}-{name}", reference.key);
    }
    name
}
