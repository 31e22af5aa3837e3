//! A spec's own programs, which may come from a stranger's package.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::files::{assert_nothing_changes, meddler};
use super::processes::assert_no_socket_is_reached;
use super::{System, confining};
use crate::judging::{assert_verdicts, script};
use crate::support::Folder;

/// Runs `program`, which prints 42, as each of a spec's programs in turn.
fn run_in_each_role(folder: &Folder, program: &str) {
    let roles = [
        ("solution = 'own.py'", "", "judge double right --tests 0"),
        (
            "validator = 'own.py'",
            "exit(42)",
            "validate double double/data/1.in",
        ),
        ("generator = 'own.py'", "", "generate double"),
        (
            "output.checker = 'own.py'",
            "exit(42)",
            "judge double right --tests 0",
        ),
        (
            "interactor = 'own.py'",
            "exit(42)",
            "judge double right --tests 0",
        ),
    ];
    for (key, ending, command) in roles {
        folder
            .write(
                "double/spec.toml",
                format!("{key}\n[rules]\nn.range = '0..=99'"),
            )
            .write("double/own.py", format!("{program}\n{ending}"))
            .run(command)
            .success();
    }
}

#[test]
fn they_change_no_file_outside_their_folder() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    assert_nothing_changes(&folder, || run_in_each_role(&folder, &meddler(&folder)));
}

#[test]
fn they_reach_no_socket() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    assert_no_socket_is_reached(&folder, |program| run_in_each_role(&folder, &program));
}

#[test]
fn they_read_anywhere_and_write_in_their_folder() {
    let Some(folder) = confining(&["python3"], "") else {
        return;
    };
    let table = folder
        .write("elsewhere/table", "42")
        .path("elsewhere/table");
    let program = format!("open('mine', 'w').write('!')\nprint(open({table:?}).read())");
    run_in_each_role(&folder, &program);
}

#[test]
fn neither_a_build_script_nor_a_command_of_the_spec_changes_a_file() {
    let Some(folder) = confining(&[], "") else {
        return;
    };
    let meddling = format!(
        "cd '{}'; touch new kept; chmod 777 kept",
        folder.path("").display()
    );
    let build = format!("printf '#!/bin/sh\\nexit 42' > run; chmod +x run; {meddling}; true");
    let manifest = "output.checker = 'checker'\nrules.n.range = '0..=99'\n\
                    languages.python = { compile = [], run = './python {main}' }";
    folder
        .write("double/spec.toml", manifest)
        .write("double/checker/build", script(&build))
        .write("python", script(&format!("{meddling}; true")))
        .write("a.py", "print()");
    fs::set_permissions(folder.path("python"), Permissions::from_mode(0o755)).unwrap();
    assert_nothing_changes(&folder, || {
        assert_verdicts(&System::AsItIs.judged(&folder, "a.py"), &["accepted"]);
    });
}
