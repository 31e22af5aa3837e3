//! The `SPEC` argument: a built-in's name, a spec's folder, or the `spec.toml` in one.

use std::path::{Path, PathBuf};

use super::console::Console;
use crate::engine::Spec;
use crate::exercise::BuiltIn;
use crate::spec::MANIFEST;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::text::{nearest, quote};

/// The `SPEC` argument.
#[derive(clap::Args)]
pub(super) struct SpecArgument {
    /// A built-in exercise's name, or a spec's folder
    pub spec: PathBuf,
    /// Run programs even where this system cannot confine them
    #[arg(long, display_order = 100)]
    unconfined: bool,
}

impl SpecArgument {
    pub(super) fn load(&self, console: &mut Console) -> Result<Spec> {
        let spec = load_spec(&self.spec, console)?;
        if self.unconfined {
            spec.toolchains.allow_unconfined();
        }
        Ok(spec)
    }
}

pub(super) fn load_spec(path: &Path, console: &mut Console) -> Result<Spec> {
    let name = path.to_string_lossy();
    let is_built_in = BuiltIn::named(&name).is_some();
    // The folder wins, so that a new built-in can never take the place of someone's own spec.
    if path.join(MANIFEST).exists() {
        if is_built_in {
            console.report(&folder_hides_built_in(&name));
        }
        return Spec::load(path);
    }
    if is_built_in {
        return Spec::built_in(&name);
    }
    if path.ends_with(MANIFEST)
        && let Some(folder) = path.parent()
    {
        return Spec::load(folder);
    }
    Err(no_such_spec(&name))
}

fn folder_hides_built_in(name: &str) -> Diagnostic {
    let folder = quote(name);
    let message = format!("using the folder {folder}, not the built-in of that name");
    Diagnostic::warning(message).note(format!("write `./{name}` to say so"))
}

fn no_such_spec(name: &str) -> Error {
    let message = format!("`{name}` is neither a built-in exercise nor a folder with a {MANIFEST}");
    let advice = match nearest(name, BuiltIn::names()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`gabarito list` shows the built-ins, and `gabarito new` starts a spec".to_owned(),
    };
    Error::usage(Diagnostic::error(message).note(advice))
}
