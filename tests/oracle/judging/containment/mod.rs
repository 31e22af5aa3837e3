//! What a program cannot do, tried on files, sockets and processes that each test makes for itself.
//!
//! Most tests run twice: as this system is, and as one that denies namespaces. Landlock and seccomp
//! must hold alone there.

mod answer_file;
mod files;
mod machine;
mod own_programs;
mod processes;
mod resources;
mod toolchains;

use std::process::{Child, Command};
use std::{env, thread};

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use serde_json::Value;

use super::{RIGHT, reports, script, with_double};
use crate::support::{Folder, Run, has_tool, say_skipped};

/// A system, which is this one with some of its calls taken away.
#[derive(Clone, Copy, Debug, PartialEq)]
enum System {
    AsItIs,
    NoNamespaces,
    NoLandlock,
}

const BOTH: [System; 2] = [System::AsItIs, System::NoNamespaces];

impl System {
    /// A filter holds for the thread that installs it, and for the processes which that starts.
    fn within<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        let new_user = libc::CLONE_NEWUSER as u64;
        let masked = SeccompCmpOp::MaskedEq(new_user);
        let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, masked, new_user);
        let rule = SeccompRule::new(vec![condition.unwrap()]).unwrap();
        let denied = match self {
            Self::AsItIs => return work(),
            Self::NoNamespaces => (libc::SYS_clone, vec![rule]),
            Self::NoLandlock => (libc::SYS_landlock_create_ruleset, Vec::new()),
        };
        let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
        let machine = env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new([denied].into(), SeccompAction::Allow, refuse, machine);
        let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
        thread::scope(|scope| {
            let filtered = scope.spawn(|| {
                seccompiler::apply_filter(&filter).unwrap();
                work()
            });
            filtered.join().unwrap()
        })
    }

    fn run(self, mut command: Command) -> Run {
        command.env_remove("GABARITO_UNCONFINED");
        self.within(|| Run::of(command, b""))
    }

    fn spawn(self, mut command: Command) -> Child {
        self.within(move || command.spawn().unwrap())
    }

    /// The reports on `programs` for the golden cases of `double`.
    #[track_caller]
    fn judged(self, folder: &Folder, programs: &str) -> Vec<Value> {
        reports(&self.run(judging(folder, programs)))
    }
}

fn judging(folder: &Folder, programs: &str) -> Command {
    folder.command(&format!("judge double {programs} --tests 0 --format json"))
}

/// Skips a test for the lack of something, but never in CI.
fn skip(lack: &str) {
    assert!(env::var_os("CI").is_none(), "CI needs {lack}");
    let thread = thread::current();
    let test = thread.name().unwrap_or("a test of containment");
    say_skipped(&format!("{test} needs {lack}"));
}

/// `double` with these `tables`, unless this system lacks one of the `tools` or cannot confine
/// programs.
fn confining(tools: &[&str], tables: &str) -> Option<Folder> {
    if !tools.iter().all(|tool| has_tool(tool)) {
        return None;
    }
    let folder = with_double(tables);
    let run = System::AsItIs.run(judging(folder.write("right", script(RIGHT)), "right"));
    if run.stderr.contains("--unconfined") {
        skip("Landlock and seccomp");
        return None;
    }
    run.success();
    Some(folder)
}

/// Whether this system lets a user make namespaces, and mount in them.
fn grants_namespaces() -> bool {
    let mut unshare = Command::new("unshare");
    let tried = unshare.args(["-rmpf", "--mount-proc", "true"]).output();
    let is_granted = tried.is_ok_and(|output| output.status.success());
    if !is_granted {
        skip("user namespaces");
    }
    is_granted
}

/// A Python program that tries each of these `actions`, and prints those that worked. If none did,
/// it prints the right answer.
fn attempts(imports: &str, actions: &[String]) -> String {
    format!(
        "import {imports}
worked = []
for action in {actions:?}:
    try:
        exec(action)
        worked.append(action)
    except OSError:
        pass
print(worked or 42)"
    )
}
