//! Python's harness finds the function as it runs, so it needs only the path of the student's file.

use std::path::PathBuf;

use support::cleanup::Scratch;
use support::error::Result;

use crate::sources::Code;
use crate::sources::driver::{home, store_loader};

const HARNESS: &str = include_str!("calls.py");

/// Stores the script that is started in place of the `code`.
pub(super) fn launcher(code: &Code, build: &Scratch) -> Result<PathBuf> {
    store_loader(build, &home())?;
    let path = serde_json::json!(build.path().join(&code.main).to_string_lossy());
    let text = format!("{HARNESS}\n\nmain({path})\n");
    build.store(home().join("_start.py"), text.as_bytes())
}

/// Stores the harness in the `folder` of a solution's copy with probes, and gives a driver for that.
#[cfg(feature = "instrument")]
pub(crate) fn store_for_probes(folder: &Scratch) -> Result<PathBuf> {
    folder.store("_calls.py", HARNESS.as_bytes())?;
    folder.store(
        "driver.py",
        &b"__import__('_calls').answer_as_driver()\n"[..],
    )
}
