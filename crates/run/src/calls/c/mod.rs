//! C and C++ cannot look at a function as they run, so their harness has *glue* written for each program.
//!
//! 1. `declarations` reads the student's own signature from the syntax tree.
//! 2. `roles` works out what each of its parameters is for, which makes a `binding`, and `result` finds
//!    where it leaves its result.
//! 3. `glue` writes the call, and `values` the statements that fill and read its variables.
//!
//! The glue is compiled after the student's file, as part of it. It uses `calls.c` for the messages,
//! and `calls.hpp` for the types that only C++ has.

mod binding;
mod declarations;
mod glue;
mod result;
mod roles;
mod values;

use std::path::Path;

use engine::spec::interface::{Interface, Signature, Type, is_spelling_of};
use engine::spec::languages::{Hook, Languages};
use support::cleanup::{Scratch, folder_of};
use support::error::Result;
use support::files;

pub use self::declarations::{Declarations, Declared, Function, Level};
pub use self::roles::likeness_to_length;
use crate::SourceFacts;
use crate::sources::Code;
use crate::sources::driver::{home, without_main};

const OPENING_IN_C: &str = "#define GABARITO_AUTO __auto_type\n#define GABARITO_ZERO {0}\n";
const OPENING_IN_CPP: &str =
    "#include \"calls.hpp\"\n#define GABARITO_AUTO auto\n#define GABARITO_ZERO {}\n";
/// These show how long a list is, if the function returns a pointer to it and no length.
const NOTING_BLOCKS: &str = "#define malloc gabarito_malloc\n#define calloc gabarito_calloc\n#define realloc gabarito_realloc\n";

/// Makes the `code` a part of its glue, and adds the harness to its files.
pub(super) fn add_harness(code: &mut Code, interface: &Interface, build: &Scratch) -> Result<()> {
    let (main, hook) = (
        build.path().join(&code.main),
        code.language.hook.unwrap_or(Hook::C),
    );
    let source = files::read(&main)?;
    let facts = SourceFacts::of(&String::from_utf8_lossy(&source), Some(&code.language));
    let mut all = Declarations::default();
    for file in files::entries(folder_of(&main))? {
        if Languages::shipped().is_header(&file) && facts.includes(&file) {
            all.read(&files::read(&file)?, hook);
        }
    }
    all.read(&source, hook);

    let glue = glue(all, interface, hook, &source, &main);
    let store = |name: &str, text: &str| build.store(home().join(name), text.as_bytes());
    store("calls.h", include_str!("calls.h"))?;
    store("calls.hpp", include_str!("calls.hpp"))?;
    code.files.retain(|file| *file != code.main);
    code.main = store(&code.language.file_name("_both_main"), &glue)?;
    code.files.push(code.main.clone());
    code.files.push(store(
        &code.language.file_name("calls"),
        include_str!("calls.c"),
    )?);
    Ok(())
}

/// The glue for the file at `main`, which has this `source` and declares `all` these things.
pub(super) fn glue(
    all: Declarations,
    interface: &Interface,
    hook: Hook,
    source: &[u8],
    main: &Path,
) -> String {
    let program = Glued {
        all,
        interface,
        is_cpp: hook == Hook::Cpp,
    };
    let calls = String::from_iter(interface.signatures.iter().map(|own| program.case(own)));
    // The header that comes first may have been compiled already.
    let (first, opening) = match hook {
        Hook::Cpp if memchr::memmem::find(source, b"bits/stdc++.h").is_some() => {
            ("#include <bits/stdc++.h>\n", OPENING_IN_CPP)
        }
        Hook::Cpp => ("#include <iostream>\n", OPENING_IN_CPP),
        _ => ("", OPENING_IN_C),
    };
    let notes = if hook == Hook::C && calls.contains("gabarito_written") {
        NOTING_BLOCKS
    } else {
        ""
    };
    format!(
        "{first}#include \"calls.h\"\n{opening}{notes}{}#line 1 \"_driver/calls\"\n\
         __attribute__((optimize(\"O0\"))) signed gabarito_call(gabarito_value gabarito_name, gabarito_value gabarito_arguments) {{\n\
         static void *gabarito_object;\n{calls}return 0;\n}}\n",
        without_main(main),
    )
}

/// One program's declarations, and what the spec wants to call.
struct Glued<'a> {
    all: Declarations,
    interface: &'a Interface,
    is_cpp: bool,
}

impl Glued<'_> {
    /// The statement that answers a call with this `signature`.
    fn case(&self, signature: &Signature) -> String {
        let is_new = self.interface.is_class && signature.name == self.interface.signatures[0].name;
        let (candidates, others) = self.candidates(signature, is_new);
        let glued = |(function, callee): &(Function, String)| {
            Some((
                glue::block(&self.all, signature, function, callee)?,
                text(&function.heading),
            ))
        };
        let reply = |kind: &str, detail: String| {
            format!("{}{detail}gabarito_put_word(\"l0\");\n", put_text(kind))
        };
        let body = match (candidates.iter().find_map(glued), candidates.first()) {
            (Some((block, heading)), _) if self.is_cpp => format!(
                "gabarito::Flush gabarito_flush;\ntry {{\n{block}return 1;\n}} catch (...) {{\n\
                 gabarito::put_exception({heading});\nreturn {};\n}}\n",
                i32::from(!is_new)
            ),
            (Some((block, _)), _) => block + "return 1;\n",
            (None, Some((function, _))) => reply("unfit", put_text(&function.heading)),
            (None, None) => {
                let names = String::from_iter(others.iter().map(|name| put_text(name)));
                reply(
                    "missing",
                    format!("gabarito_open('l', {});\n{names}", others.len()),
                )
            }
        };
        format!(
            "if (gabarito_is(gabarito_name, {})) {{\n{body}}}\n",
            text(&signature.name)
        )
    }

    /// The functions that have the name of the `signature`, each with how to call it, the one with the
    /// fewest parameters first. It also gives the names that there are instead.
    fn candidates(
        &self,
        signature: &Signature,
        is_new: bool,
    ) -> (Vec<(Function, String)>, Vec<String>) {
        let mut pool = self.all.functions.clone();
        let mut object = None;
        if self.interface.is_class {
            let short = |path: &str| path.rsplit(':').next().unwrap_or_default().to_owned();
            let classes = &self.all.classes;
            let wanted = &self.interface.signatures[0].name;
            let Some((path, generics)) = classes
                .iter()
                .find(|(path, _)| is_spelling_of(&short(path), wanted))
            else {
                return (
                    Vec::new(),
                    classes.iter().map(|(path, _)| short(path)).collect(),
                );
            };
            let name = short(path);
            pool.retain(|own| own.class.as_ref() == Some(&name) && (own.name == name) == is_new);
            if is_new && pool.is_empty() {
                pool.push(Function::default_constructor(&name));
            }
            let arguments = Vec::from_iter((0..*generics).map(|_| self.item_type())).join(", ");
            object = Some(if *generics == 0 {
                format!("::{path}")
            } else {
                format!("::{path}<{arguments}>")
            });
        }
        let mut others = Vec::from_iter(pool.iter().map(|own| own.name.clone()));
        others.sort();
        others.dedup();
        pool.retain(|own| is_spelling_of(&own.name, &signature.name));
        pool.sort_by_key(|own| (own.parameters.len(), own.class.is_some()));
        let with_callee = |mut function: Function| {
            let Function { name, path, .. } = &function;
            let callee = match (&object, &function.class) {
                (Some(class), _) if is_new => format!("gabarito_object = new {class}"),
                (Some(class), _) => format!("(({class} *)gabarito_object)->{name}"),
                (None, Some(class)) => format!("::{path}{class}().{name}"),
                (None, None) if self.is_cpp => format!("::{path}{name}"),
                (None, None) => name.clone(),
            };
            function.result.base = match is_new {
                true => "void".to_owned(),
                false => self.concrete(&function.result.base, &function.generics, None),
            };
            for (position, own) in function.parameters.iter_mut().enumerate() {
                let kind = signature.parameters.get(position).map(|own| &own.kind);
                own.base = self.concrete(&own.base, &function.generics, kind);
            }
            (function, callee)
        };
        (pool.into_iter().map(with_callee).collect(), others)
    }

    /// A `base` type with no template parameter left in it. One of `auto` becomes the usual one for its `kind`.
    fn concrete(&self, base: &str, generics: &[String], kind: Option<&Type>) -> String {
        let is_generic = |word: &str| generics.iter().any(|own| own == word);
        match kind {
            Some(kind) if base == "auto" || is_generic(base) => usual_type(kind),
            None if is_generic(base) => "auto".to_owned(),
            _ => {
                let words = base.split_inclusive(|own: char| !own.is_alphanumeric() && own != '_');
                let concrete = |piece: &str| {
                    let word =
                        piece.trim_end_matches(|own: char| !own.is_alphanumeric() && own != '_');
                    if is_generic(word) {
                        piece.replace(word, &self.item_type())
                    } else {
                        piece.to_owned()
                    }
                };
                words.map(concrete).collect()
            }
        }
    }

    /// What a template's parameter stands for: the type of the first item that is passed.
    fn item_type(&self) -> String {
        let signatures = self
            .interface
            .signatures
            .iter()
            .skip(self.interface.is_class.into());
        let first = signatures
            .flat_map(|own| &own.parameters)
            .map(|own| &own.kind)
            .next();
        let innermost = std::iter::successors(first, |kind| kind.item()).last();
        usual_type(innermost.unwrap_or(&Type::Int))
    }
}

fn usual_type(kind: &Type) -> String {
    match kind.present() {
        Type::Bool => "bool".to_owned(),
        Type::Float => "double".to_owned(),
        Type::Str(_) => "std::string".to_owned(),
        Type::Tuple(fields) => format!(
            "std::tuple<{}>",
            Vec::from_iter(fields.iter().map(usual_type)).join(", ")
        ),
        kind => kind.item().map_or("int".to_owned(), |item| {
            format!("std::vector<{}>", usual_type(item))
        }),
    }
}

/// A string of C with these very bytes.
fn text(text: &str) -> String {
    format!(
        "\"{}\"",
        String::from_iter(text.bytes().map(|byte| format!("\\{byte:03o}")))
    )
}

fn put_text(content: &str) -> String {
    format!("gabarito_put_text('s', {}, -1);\n", text(content))
}
