//! A harness as plain files, for a platform that builds and starts it by itself.

use std::path::Path;

use engine::spec::interface::{Family, Interface};
use engine::spec::languages::Hook;

use super::c::{self, Declarations};

/// The names and the texts of the files that call a program named `answer`, with its language's
/// extension. C and C++ get glue for the declarations in the `model`.
pub fn harness(interface: &Interface, family: Family, model: &str) -> Vec<(&'static str, String)> {
    let glued = |hook, name, answer| {
        let mut all = Declarations::default();
        all.read(model.as_bytes(), hook);
        let glue = c::glue(all, interface, hook, b"", Path::new(answer));
        let header = (hook == Hook::Cpp).then(|| ("calls.hpp", include_str!("c/calls.hpp").into()));
        let shared = [
            (name, glue),
            ("calls.h", include_str!("c/calls.h").into()),
            ("calls.c", include_str!("c/calls.c").into()),
        ];
        shared.into_iter().chain(header).collect()
    };
    match family {
        Family::Python => {
            let start = "\n\nmain(os.path.abspath('answer.py'))\n";
            let calls = include_str!("python/calls.py").to_owned() + start;
            let loader = include_str!("../sources/loader.py").to_owned();
            vec![("calls.py", calls), ("loader.py", loader)]
        }
        Family::JavaScript => {
            let start = "\nmain(require('path').resolve('answer.js'));\n";
            let calls = include_str!("javascript/calls.js").to_owned() + start;
            vec![("calls.cjs", calls)]
        }
        Family::Java => Vec::from(super::java::FILES.map(|(name, text)| (name, text.to_owned()))),
        Family::C => glued(Hook::C, "glue.c", "answer.c"),
        Family::Cpp => glued(Hook::Cpp, "glue.cpp", "answer.cpp"),
    }
}
