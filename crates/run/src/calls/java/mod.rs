//! Java's harness reads the student's signature by reflection, so it is the same for every program.

use support::error::Result;
use support::files;

use crate::compiler::Compiler;
use crate::precompiled::shared_folder;
use crate::sources::Code;
use crate::sources::driver::home;

pub(super) const FILES: [(&str, &str); 2] = [
    ("Calls.java", include_str!("Calls.java")),
    ("Wire.java", include_str!("Wire.java")),
];
/// The folder of the harness's classes, which is their package.
const PACKAGE: &str = "gabarito";
/// Otherwise each `+` of two strings is linked as the program runs, which takes longer than a test.
const FLAG: &str = "-XDstringConcat=inline";

/// Makes the harness the class to start. A class of students shares one compiled copy of it.
pub(super) fn add_harness(code: &mut Code, compiler: &Compiler<'_>) -> Result<()> {
    code.flags.push(FLAG.into());
    code.main = home().join(FILES[0].0);
    let with_sources = |code: &mut Code, compiler: &Compiler<'_>| {
        for (name, text) in FILES {
            code.files
                .push(compiler.build.store(home().join(name), text.as_bytes())?);
        }
        Result::Ok(())
    };
    let shared = shared_folder(compiler, PACKAGE, |compiler| {
        let mut alone = code.clone();
        alone.files.clear();
        with_sources(&mut alone, compiler).ok()?;
        compiler.compile(&alone, &[]).ok()?.ok().map(drop)
    });
    let Some(shared) = shared else {
        return with_sources(code, compiler);
    };
    for class in files::entries(&shared.join(PACKAGE))? {
        let name = format!("{PACKAGE}/{}", files::name_of(&class));
        compiler.build.store(name, files::open(&class)?)?;
    }
    Ok(())
}
