//! The question for a `[function]` or a `[class]`, and the way back from such a question.
//!
//! A test's code is a call, and its expected output is that call's answer, just as in a spec's `data/`.
//! The question has its own template, `scripts/calls_template.py`, which opens with its settings. That
//! runs the answer with the harness that `judge` uses, whose files go along as support files.

use std::collections::HashMap;
use std::sync::LazyLock;

use engine::spec::interface::{Answer, Family, Interface, Real, Value};
use engine::spec::{CompareMode, MANIFEST, Output};
use regex::Regex;
use run::LoadedSpec;
use run::calls::c::Declarations;
use run::calls::portable;
use support::cleanup::Scratch;
use support::error::Result;
use support::files;
use support::number::Number;
use support::text::{listed, toml_string};

use super::calls::InterfaceDraft;
use super::reading::{QuestionTest, Reading};
use super::{ANY_LANGUAGE, QuestionType, TYPES, key_of, preamble, prototypes};
use crate::exercise::toml_list;
use crate::export::{Export, ExportedTest};
use crate::refusal;

const TEMPLATE: &str = include_str!("../scripts/calls_template.py");
const FIRST_LINE: &str =
    "# This template comes from Gabarito. It compares what a call returns, and not its text.";
/// Jobe refuses a longer limit by default.
const MAX_SECONDS: f64 = 50.0;
/// The time for compiling, which all the tests share.
const COMPILING_SECONDS: f64 = 20.0;
/// CodeRunner's name for each [`Family`].
const LANGUAGE_NAMES: [&str; 5] = ["python3", "c", "cpp", "java", "javascript"];

support::phrases! {
    trait TemplatePhrases;
    declare_so(language) => "In {language}, declare it like this:", "Em {language}, declare assim:";
    lacks_function() => "the answer does not define this", "a resposta não define isto";
    is_unfit() => "the answer declares this with other parameters", "a resposta declara isto com outros parâmetros";
    ran_out_of_time() => "time limit exceeded", "limite de tempo excedido";
    was_not_run() => "not run, for lack of time", "não executado, por falta de tempo";
    ended_early() => "the program ended before this call returned", "o programa terminou antes de esta chamada retornar";
}

/// The parts in which a question for a signature differs from one for a whole program.
pub(super) struct QuestionParts {
    /// Its fields, by name.
    pub options: Vec<(&'static str, String)>,
    pub support_files: Vec<(&'static str, String)>,
    /// The HTML that follows the statement.
    pub statement_ending: String,
}

/// The languages of a question of this type, or else why there is none.
pub(super) fn families(
    spec: &LoadedSpec,
    interface: &Interface,
    question_type: &str,
) -> Result<Vec<Family>> {
    let fits = |&family: &Family| declarations(spec, interface, family, "int").is_some();
    let able = Vec::from_iter(interface.families.iter().copied().filter(fits));
    let wanted = QuestionType::named(question_type).map(|own| own.family);
    let advice = match able.is_empty() {
        true => "write the solution in C, and the question asks for its declaration".to_owned(),
        false => format!(
            "choose {}",
            listed(
                able.iter()
                    .map(|&own| format!("`{}`", type_for(own, interface))),
                "or"
            )
        ),
    };
    match wanted {
        None if !able.is_empty() => Ok(able),
        Some(family) if able.contains(&family) => Ok(vec![family]),
        Some(family) if !interface.families.contains(&family) => {
            Err(refusal(format!("this spec takes no programs in {}", family.name())).note(advice))
        }
        _ => Err(refusal(
            "CodeRunner needs one declaration in C, and this signature has no usual one",
        )
        .note(advice)),
    }
}

fn type_for(family: Family, interface: &Interface) -> &'static str {
    let mut types = TYPES
        .iter()
        .filter(|own| own.family == family && own.runs_code);
    let own = if interface.is_class {
        types.next_back()
    } else {
        types.next()
    };
    own.map_or(ANY_LANGUAGE, |own| own.name)
}

/// The language and the text of the solution.
fn solution(spec: &LoadedSpec) -> Option<(Family, String)> {
    let family = Family::of(spec.solution_program()?.language()?)?;
    let reference = spec
        .manifest()
        .references
        .iter()
        .find(|own| own.key == "solution")?;
    let source = files::read_source(&spec.folder()?.join(&reference.path));
    Some((family, source.map_or(String::new(), |own| own.text)))
}

/// The source whose declarations are called in this language, and the text that shows them to students.
/// A solution in that language has them. Both are empty for a language that needs none.
fn declarations(
    spec: &LoadedSpec,
    interface: &Interface,
    family: Family,
    whole: &str,
) -> Option<(String, String)> {
    let hook = spec.manifest().languages.get(key_of(family))?.hook;
    let Some(hook) = hook.filter(|_| matches!(family, Family::C | Family::Cpp)) else {
        return Some(Default::default());
    };
    if let Some((_, source)) = solution(spec).filter(|own| own.0 == family && !interface.is_class) {
        let mut all = Declarations::default();
        all.read(source.as_bytes(), hook);
        let heading = |name| {
            let function = all
                .functions
                .iter()
                .find(|own| own.name == name && own.class.is_none())?;
            // A student could not know a struct of the solution's.
            let mut parts = function.parameters.iter().chain([&function.result]);
            parts
                .all(|own| all.fields(own).is_none())
                .then(|| format!("{};\n", function.heading))
        };
        if let Some(headings) = Option::from_iter(interface.names().map(heading)) {
            return Some((source, headings));
        }
    }
    let source = prototypes::declarations(interface, family, whole)?;
    let shown = source.replace(" {\n}", ";").replace(" {\n    }", ";");
    Some((source, shown))
}

fn list(texts: impl IntoIterator<Item = impl ToString>) -> Value {
    Value::List(
        texts
            .into_iter()
            .map(|own| Value::Str(own.to_string()))
            .collect(),
    )
}

fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Dict(
        entries
            .into_iter()
            .map(|(key, value)| (Value::Str(key.to_owned()), value))
            .collect(),
    )
}

/// Whether some number of a test is too large for C's `int`.
fn needs_long(test: &ExportedTest) -> bool {
    static WHOLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[^.\d])(\d{10,})").expect("the pattern is valid"));
    [&test.input, &test.answer].iter().any(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        WHOLE
            .captures_iter(&text)
            .any(|found| found[1].parse::<i32>().is_err())
    })
}

impl QuestionParts {
    pub(super) fn for_calls(
        export: &mut Export<'_>,
        interface: &Interface,
        question_type: &str,
    ) -> Result<Self> {
        let (spec, lang) = (export.spec, export.lang);
        let families = families(spec, interface, question_type)?;
        if question_type == ANY_LANGUAGE && families.len() < interface.families.len() {
            export.warn("C is left out, since CodeRunner needs one declaration, and this signature has no usual one");
        }
        let whole = if export.tests.iter().any(needs_long) {
            "long long"
        } else {
            "int"
        };
        let (mut support_files, mut statement_ending) = (Vec::new(), String::new());
        for &family in &families {
            let (source, shown) = declarations(spec, interface, family, whole).unwrap_or_default();
            support_files.extend(portable::harness(interface, family, &source));
            if !shown.is_empty() {
                let code = shown.replace('&', "&amp;").replace('<', "&lt;");
                statement_ending += &format!(
                    "<p>{}</p>\n<pre>{code}</pre>\n",
                    lang.declare_so(family.name())
                );
            }
            match family {
                Family::C => {
                    support_files.extend([("usual.h", preamble(family)), ("declared.h", shown)])
                }
                Family::Cpp => support_files.push(("usual.hpp", preamble(family))),
                _ => {}
            }
        }
        support_files.sort();
        support_files.dedup();

        let seconds = |family| export.limits_in(key_of(family)).cpu.as_secs_f64();
        let all_seconds = families.iter().map(|&own| seconds(own)).fold(0.0, f64::max)
            * export.tests.len() as f64;
        let all_seconds = (all_seconds + COMPILING_SECONDS).ceil().min(MAX_SECONDS);
        let name = |family: Family| LANGUAGE_NAMES[family as usize];
        let real = |own: f64| Value::Float(Real(own));
        let tolerance =
            |own: &Option<Number>| own.as_ref().map_or(Value::None, |own| real(own.to_f64()));
        let (rules, solution) = (&export.rules, solution(spec));
        let own_family = solution.as_ref().map_or(interface.families[0], |own| own.0);
        let messages = [
            ("missing", lang.lacks_function()),
            ("unfit", lang.is_unfit()),
            ("time", lang.ran_out_of_time()),
            ("not run", lang.was_not_run()),
            ("ended", lang.ended_early()),
        ];
        let settings = [
            (
                "SIGNATURES",
                list(&interface.signatures),
                "For a class, the first is the constructor's.",
            ),
            (
                "IS_CLASS",
                Value::Bool(interface.is_class),
                "Whether a test makes an object and calls its methods.",
            ),
            (
                "MAY_CHANGE",
                list(interface.may_change.as_deref().unwrap_or_default()),
                "The parameters whose arguments may end in any way.",
            ),
            (
                "ANY_ORDER",
                Value::Bool(interface.is_any_order),
                "Whether a returned list may be in any order.",
            ),
            (
                "ABSOLUTE",
                tolerance(&rules.absolute),
                "How far a float may be off. With neither, both are 1e-6.",
            ),
            (
                "RELATIVE",
                tolerance(&rules.relative),
                "The same, as a share of the right value.",
            ),
            (
                "COMPARE",
                Value::Str(rules.comparison.name().to_owned()),
                "How printed text is compared: exact, lines or tokens.",
            ),
            (
                "IGNORE_CASE",
                Value::Bool(rules.ignores_case),
                "Whether printed text may be in either case.",
            ),
            (
                "OWN_LANGUAGE",
                Value::Str(name(own_family).to_owned()),
                "In any other language, any exception will do.",
            ),
            (
                "SECONDS",
                dictionary(families.iter().map(|&own| (name(own), real(seconds(own))))),
                "The time for one test.",
            ),
            (
                "ALL_SECONDS",
                real(all_seconds),
                "The question's time limit.",
            ),
            (
                "MESSAGES",
                dictionary(messages.map(|(key, text)| (key, Value::Str(text)))),
                "What a student may be told.",
            ),
        ];
        let lines =
            settings.map(|(name, value, meaning)| format!("# {meaning}\n{name} = {value}\n"));
        let (language, kind) = match families[..] {
            [only] => (name(only), type_for(only, interface)),
            _ => ("{{ ANSWER_LANGUAGE | e('py') }}", ANY_LANGUAGE),
        };
        let template = format!(
            "{FIRST_LINE}\n{}LANGUAGE = \"{language}\".lower()\n\n\
             ANSWER = \"\"\"{{{{ STUDENT_ANSWER | e('py') }}}}\n\"\"\"\nTESTS = []\n{{% for TEST in TESTCASES %}}\n\
             TESTS.append((\"\"\"{{{{ TEST.testcode | e('py') }}}}\"\"\", \"\"\"{{{{ TEST.expected | e('py') }}}}\"\"\"))\n\
             {{% endfor %}}\n\n{}",
            lines.concat(),
            TEMPLATE
                .split_once("# The template starts here.\n")
                .map_or(TEMPLATE, |(_, rest)| rest),
        );
        // A star says which language the sample answer is in.
        let sample = solution.filter(|own| families.contains(&own.0));
        let is_sample =
            |family| families.len() > 1 && sample.as_ref().is_some_and(|own| own.0 == family);
        let names = families
            .iter()
            .map(|&own| name(own).to_owned() + if is_sample(own) { "*" } else { "" });
        let options = vec![
            ("coderunnertype", kind.to_owned()),
            ("grader", "EqualityGrader".to_owned()),
            ("cputimelimitsecs", all_seconds.to_string()),
            // Java and Node reserve far more memory than they use.
            (
                "memlimitmb",
                if families == [Family::Python] {
                    "1000"
                } else {
                    "0"
                }
                .to_owned(),
            ),
            ("language", "python3".to_owned()),
            ("acelang", Vec::from_iter(names).join(",")),
            ("sandboxparams", r#"{"numprocs": 100}"#.to_owned()),
            ("iscombinatortemplate", "1".to_owned()),
            ("testsplitterre", r"|#<ab@17943918#@>#\n|ms".to_owned()),
            ("template", template),
            ("answer", sample.map_or(String::new(), |own| own.1)),
        ];
        Ok(Self {
            options,
            support_files,
            statement_ending,
        })
    }
}

/// The code of a test with this `input`. An object gets a name, so that it reads as Python.
pub(super) fn test_code(interface: &Interface, input: &[u8]) -> String {
    let calls = interface.calls(input).unwrap_or_default();
    let initial = interface.signatures[0].name.chars().take(1);
    let object = String::from_iter(initial.flat_map(char::to_lowercase));
    let lines =
        calls
            .iter()
            .enumerate()
            .map(|(position, call)| match (interface.is_class, position) {
                (false, _) => call.to_string(),
                (true, 0) => format!("{object} = {call}"),
                (true, _) => format!("{object}.{call}"),
            });
    Vec::from_iter(lines).join("\n")
}

pub(super) fn is_ours(template: &str) -> bool {
    template.trim_start().starts_with(FIRST_LINE)
}

/// Reads the `tests` of a question with our `template`. It also gives the sample answer's language.
pub(super) fn reading(template: &str, tests: &[QuestionTest]) -> Result<(Reading, Family)> {
    let lines = template.lines().filter_map(|line| line.split_once(" = "));
    let settings = HashMap::<_, _>::from_iter(
        lines.filter_map(|(name, text)| Some((name, Value::parse(text)?))),
    );
    let text = |value: &Value| match value {
        Value::Str(text) => text.clone(),
        _ => String::new(),
    };
    let texts = |name| match settings.get(name) {
        Some(Value::List(items)) => items.iter().map(text).collect(),
        Some(Value::Dict(entries)) => entries.iter().map(|(key, _)| text(key)).collect(),
        other => Vec::from_iter(other.map(text)),
    };
    let families = |name| {
        let names = texts(name);
        let all = Family::BY_KEY.map(|(_, family)| family).into_iter();
        Vec::from_iter(all.filter(|&own| {
            names
                .iter()
                .any(|name| name == LANGUAGE_NAMES[own as usize])
        }))
    };
    let is_set = |name| settings.get(name) == Some(&Value::Bool(true));
    let tolerance = |name| match settings.get(name)? {
        Value::Float(Real(real)) => Number::parse(&real.to_string()),
        Value::Int(whole) => Some(whole.clone()),
        _ => None,
    };

    let manifest = match &texts("SIGNATURES")[..] {
        [new, methods @ ..] if is_set("IS_CLASS") => {
            format!(
                "[class]\nnew = {}\nmethods = {}",
                toml_string(new),
                toml_list(methods)
            )
        }
        all => format!("[function]\nsignature = {}", toml_list(all)),
    };
    let folder = Scratch::new()?;
    folder.store(MANIFEST, manifest.as_bytes())?;
    let spec = LoadedSpec::load(folder.path(), &[]).ok();
    let Some(interface) = spec.and_then(|own| own.manifest().interface.clone()) else {
        return Err(refusal("the `SIGNATURES` of its template cannot be read"));
    };
    let mut draft = InterfaceDraft::of(tests.len());
    (draft.signatures, draft.is_class) = (interface.signatures.clone(), interface.is_class);
    (draft.languages, draft.may_change) = (families("SECONDS"), texts("MAY_CHANGE"));
    // Until a solution is named, the exceptions are those of the first language.
    let own_family = families("OWN_LANGUAGE").first().copied();
    draft.languages.retain(|&family| Some(family) != own_family);
    draft.languages.splice(..0, own_family);
    draft.is_any_order = is_set("ANY_ORDER");
    let mut modes = [CompareMode::Lines, CompareMode::Tokens].into_iter();
    draft.output = Output {
        comparison: modes
            .find(|own| texts("COMPARE") == [own.name()])
            .unwrap_or_default(),
        ignores_case: is_set("IGNORE_CASE"),
        absolute: tolerance("ABSOLUTE"),
        relative: tolerance("RELATIVE"),
        ..Output::default()
    };
    for (test, own) in tests.iter().zip(&mut draft.tests) {
        let unread = || {
            refusal(format!("{} is not a call with its answer", test.name))
                .note("a spec with a signature has no other tests")
        };
        let calls = interface
            .calls(test.code.as_bytes())
            .filter(|own| !own.is_empty());
        let mut lines = test.expected.lines();
        for call in calls.ok_or_else(unread)? {
            // No call is answered after a constructor that raises.
            let answer = lines
                .next()
                .map(|line| Answer::parse(line, &call, Value::loosely).ok_or_else(unread));
            let answer = answer
                .transpose()?
                .map_or(String::new(), |own| own.to_string());
            let position = interface
                .names()
                .position(|name| name == call.signature.name);
            own.push((position.unwrap_or_default(), call.arguments, answer));
        }
    }
    let mut reading = draft.reading();
    if let Some(Value::Dict(limits)) = settings.get("SECONDS")
        && let Some(seconds) = limits.iter().map(|(_, own)| own).min()
    {
        reading.tables += &format!("\n[limits]\nseconds = {seconds}\n");
    }
    Ok((reading, own_family.unwrap_or(Family::Python)))
}
