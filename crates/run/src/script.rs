//! Starts a script by the interpreter that its `#!` line names.

use std::ffi::OsString;
use std::path::Path;

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::text::quote;

use super::job::SYSTEM_PATH;

/// The command for the executable `file`. A missing interpreter is the machine's lack, and no
/// verdict.
pub(super) fn command(file: &Path) -> Result<Vec<OsString>> {
    let content = files::read(file)?;
    if let Some(rest) = content.strip_prefix(b"#!") {
        let line =
            String::from_utf8_lossy(rest.split(|&byte| byte == b'\n').next().unwrap_or(rest));
        let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty());
        let missing = match (words.next().unwrap_or_default(), words.next()) {
            (path, _) if !Path::new(path).is_file() => Some(path),
            ("/usr/bin/env", Some(name))
                if !is_installed(name) && !name.starts_with('-') && !name.contains('=') =>
            {
                Some(name)
            }
            _ => None,
        };
        if let Some(name) = missing {
            let message = format!(
                "the `#!` line of {} names {}, which is not installed",
                quote(files::name_of(file)),
                quote(name)
            );
            return Err(Error::usage(Diagnostic::error(message)));
        }
    }
    Ok(vec![file.into()])
}

fn is_installed(name: &str) -> bool {
    SYSTEM_PATH
        .iter()
        .any(|folder| Path::new(folder).join(name).is_file())
}
