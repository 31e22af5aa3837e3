//! The files that a run is given in its folder, and the one that is its answer.
#![deny(unsafe_code)]

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use support::files::name_of;

use super::entries;
use crate::io::FileFault;
use crate::job::{Ending, Job, Run};

/// Puts the files that the `job` is given in its new `folder`.
pub(in crate::sys) fn lay(folder: &Path, job: &Job<'_>) -> io::Result<()> {
    for (name, original) in job.given {
        let mut copy = File::create_new(folder.join(name))?;
        if let Some(original) = original {
            io::copy(&mut File::open(original)?, &mut copy)?;
        }
    }
    Ok(())
}

/// Makes the `job`'s answer file, if it has one, the output of its `run`. All of that run's processes
/// have ended, so nothing changes the `folder` between a look at it and a read.
pub(super) fn collect(folder: &Path, job: &Job<'_>, run: &mut Run) -> io::Result<()> {
    let Some(name) = job.answer_file else {
        return Ok(());
    };
    run.printed = std::mem::take(&mut run.stdout);
    let path = folder.join(name);
    let is_in_place = folder.symlink_metadata().is_ok_and(|own| own.is_dir());
    match path.symlink_metadata() {
        // A file with a second name may be one that the program could not read.
        Ok(file) if !is_in_place || !file.is_file() || file.nlink() > 1 => {
            run.file_fault = Some(FileFault::NotPlain);
        }
        Ok(file) if file.len() > job.limits.output => run.ending = Ending::OutputLimit,
        Ok(file) => {
            // In C, `open` with no mode makes a file that its owner may not read.
            if file.mode() & 0o400 == 0 {
                fs::set_permissions(&path, Permissions::from_mode(0o600))?;
            }
            let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
            let content = File::options().read(true).custom_flags(flags).open(path)?;
            content.take(file.len()).read_to_end(&mut run.stdout)?;
        }
        Err(_) => {
            let made = entries(folder).filter(|own| is_in_place && is_plain(own));
            let mut made = Vec::from_iter(made.map(|own| name_of(&own)));
            made.retain(|own| job.given.iter().all(|(given, _)| given != own));
            made.sort();
            run.file_fault = Some(FileFault::Missing { made });
        }
    }
    Ok(())
}

fn is_plain(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file())
}
