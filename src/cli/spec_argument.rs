//! The `SPEC` argument: a built-in's name, a spec's folder, or the `spec.toml` in one.

use std::env;
use std::path::{Path, PathBuf};

use engine::spec::MANIFEST;
use judge::{Generation, Options, Session};
use run::{LoadedSpec, RunContext};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::{nearest, quote};

use super::console::Console;
use crate::Spec;
use crate::exercise::{self, BUILT_INS};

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
    /// Loads the spec, for a command that judges nothing.
    pub(super) fn load(&self, console: &mut Console) -> Result<LoadedSpec> {
        let package = load_spec(&self.spec, console)?.package;
        let context = self.options(console).context();
        Ok(LoadedSpec::running_in(package, context))
    }

    /// Loads the spec, and starts a session that searches for this `generation`.
    pub(super) fn session(&self, generation: Generation, console: &mut Console) -> Result<Session> {
        let options = Options {
            generation,
            ..self.options(console)
        };
        let spec = load_spec(&self.spec, console)?;
        warn_of_languages(&spec, console);
        Ok(Session::new(spec, options))
    }

    /// The options that the flags and the environment ask for.
    pub(super) fn options(&self, console: &Console) -> Options {
        Options {
            cancel: console.interrupt.cancel.clone(),
            cache: cache_folder(),
            allows_unconfined: self.unconfined || RunContext::from_environment().allows_unconfined,
            observer: console.observer(),
            ..Options::default()
        }
    }
}

/// Tells of any language that the signature of a `spec` leaves out.
pub(super) fn warn_of_languages(spec: &LoadedSpec, console: &mut Console) {
    let interface = spec.manifest().interface.as_ref();
    if let Some(warning) = interface.and_then(|own| own.warning.as_ref()) {
        console.report(warning);
    }
}

/// Where the cache is or would be, unless `GABARITO_CACHE` is `off`.
fn cache_folder() -> Option<PathBuf> {
    let set = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    match set("GABARITO_CACHE") {
        Some(word) if word == Path::new("off") => None,
        Some(folder) => Some(folder),
        None => {
            let base = set("XDG_CACHE_HOME").or_else(|| Some(set("HOME")?.join(".cache")))?;
            Some(base.join("gabarito"))
        }
    }
}

pub(super) fn load_spec(path: &Path, console: &mut Console) -> Result<LoadedSpec> {
    let name = path.to_string_lossy();
    let is_built_in = exercise::named(&name).is_some();
    // The folder wins, so that a new built-in can never take the place of someone's own spec.
    if path.join(MANIFEST).exists() {
        if is_built_in {
            console.report(&folder_hides_built_in(&name));
        }
        return LoadedSpec::load(path, BUILT_INS);
    }
    if is_built_in {
        return Ok(Spec::built_in(&name)?.loaded);
    }
    if path.ends_with(MANIFEST)
        && let Some(folder) = path.parent()
    {
        return LoadedSpec::load(folder, BUILT_INS);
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
    let advice = match nearest(name, exercise::names()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`gabarito list` shows the built-ins, and `gabarito new` starts a spec".to_owned(),
    };
    Error::usage(Diagnostic::error(message).note(advice))
}
