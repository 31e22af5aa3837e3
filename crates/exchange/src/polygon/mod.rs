//! Reading a package of Polygon, whose `problem.xml` says where everything is.

mod programs;
mod score;
mod statement;

use std::path::{Component, Path, PathBuf};

use support::error::Result;
use support::files;
use support::number::Number;
use support::text::quote;

use super::exercise::{Case, Exercise, refusal};
use super::ledger::shown;
use super::xml::Element;

pub(super) const FILE: &str = "problem.xml";
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_NUMBER_WIDTH: usize = 20;

struct Package<'a> {
    root: &'a Path,
    problem: &'a Element,
    exercise: Exercise,
}

pub(super) fn import(root: &Path) -> Result<Exercise> {
    let path = root.join(FILE);
    let text = files::decode(&files::read_at_most(
        files::open(&path)?,
        &path,
        MAX_FILE_BYTES,
    )?);
    let file = Element::parse(&text).map_err(|error| error.note(format!("in {FILE}")))?;
    let testsets: Vec<&Element> = file.at("problem/judging/testset").collect();
    let usual = testsets
        .iter()
        .find(|testset| testset.attribute("name") == "tests");
    let (Some(problem), Some(testset)) = (file.all("problem").next(), usual.or(testsets.first()))
    else {
        return Err(refusal(format!(
            "{FILE} has no `<testset>`, so this is no package of Polygon"
        )));
    };
    let mut package = Package {
        root,
        problem,
        exercise: Exercise::default(),
    };
    package.exercise.ledger.take(&path);
    package.require_standard_streams()?;
    package.add_statement()?;
    package.add_limits(testset)?;
    package.add_cases(testset)?;
    package.add_jury()?;
    package.add_validator()?;
    score::add(&mut package.exercise, testset)?;
    package.add_solutions()?;
    let others = testsets
        .iter()
        .filter(|other| !std::ptr::eq(**other, *testset));
    let others: Vec<String> = others.map(|other| quote(other.attribute("name"))).collect();
    package.exercise.warn_of(
        "a spec has one set of tests, so these testsets are left out",
        &others,
    );
    Ok(package.exercise)
}

impl Package<'_> {
    /// The file that `problem.xml` means by a path, which may be missing.
    fn path(&self, written: &str) -> Result<PathBuf> {
        let path = PathBuf::from(written.trim().replace('\\', "/"));
        if !path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(refusal(format!(
                "{FILE} names {}, which is outside the package",
                quote(written)
            )));
        }
        Ok(self.root.join(path))
    }

    fn require_standard_streams(&self) -> Result<()> {
        for judging in self.problem.all("judging") {
            for (key, stream) in [("input-file", "stdin"), ("output-file", "stdout")] {
                let name = judging.attribute(key);
                if !["", stream].contains(&name) {
                    let message = format!(
                        "its programs use the file {}, and a spec's use standard input and output",
                        quote(name)
                    );
                    return Err(refusal(message)
                        .note(format!("if they may use those, empty `{key}` in {FILE}")));
                }
            }
            if !["", "1"].contains(&judging.attribute("run-count")) {
                return Err(refusal(
                    "a problem that runs a program twice on each test cannot be imported",
                ));
            }
        }
        if self
            .problem
            .at("files/resources/file/assets/asset")
            .any(|asset| asset.attribute("name") == "solution")
        {
            return Err(refusal(
                "a problem whose programs are built with a grader cannot be imported",
            )
            .note("for a function, write a spec with a `driver`"));
        }
        Ok(())
    }

    fn add_limits(&mut self, testset: &Element) -> Result<()> {
        let mut lines = Vec::new();
        let limits = [
            ("time-limit", "seconds", 1000, 3),
            ("memory-limit", "memory_mib", 1 << 20, 0),
        ];
        for (name, key, unit, places) in limits {
            let written = testset.text(name).trim();
            if written.is_empty() {
                self.exercise.warn(format!(
                    "the package has no `<{name}>`, so `{key}` has its default"
                ));
                continue;
            }
            let Some(limit) =
                Number::parse(written).and_then(|limit| limit.divide(&Number::int(unit)))
            else {
                return Err(refusal(format!(
                    "`<{name}>` is {}, and not a number",
                    quote(written)
                )));
            };
            lines.push(format!("{key} = {}", limit.ceil(places).trimmed()));
        }
        self.exercise.add_table("[limits]", lines);
        Ok(())
    }

    /// The cases are added in the order of their numbers.
    fn add_cases(&mut self, testset: &Element) -> Result<()> {
        let tests: Vec<&Element> = testset.at("tests/test").collect();
        let count = testset
            .text("test-count")
            .trim()
            .parse()
            .unwrap_or(0)
            .max(tests.len());
        let is_interactive = self.problem.at("assets/interactor").next().is_some();
        let width = count.to_string().len().max(2);
        for number in 1..=count {
            let input = self.numbered(testset, "input-path-pattern", number)?;
            let answer = self.numbered(testset, "answer-path-pattern", number)?;
            let needed = [&input, &answer];
            if let Some(missing) = needed[..if is_interactive { 1 } else { 2 }]
                .iter()
                .find(|path| !path.is_file())
            {
                let message = format!("test {number} has no file {}", shown(self.root, missing));
                return Err(refusal(message)
                    .note("a standard package of Polygon has neither the generated tests nor the answers")
                    .note("create a full package and download its Linux form, or run the package's doall.sh first"));
            }
            let is_sample = tests
                .get(number - 1)
                .is_some_and(|test| test.attribute("sample") == "true");
            let ledger = &mut self.exercise.ledger;
            let case = Case {
                name: format!(
                    "{}/{number:0width$}",
                    if is_sample { "sample" } else { "secret" }
                ),
                input: ledger.lines(&input)?,
                answers: Vec::from_iter(
                    answer
                        .is_file()
                        .then(|| ledger.lines(&answer))
                        .transpose()?,
                ),
            };
            self.exercise.cases.push(case);
        }
        Ok(())
    }

    /// Fills in a pattern such as `tests/%02d.a`.
    fn numbered(&self, testset: &Element, key: &str, number: usize) -> Result<PathBuf> {
        let pattern = testset.text(key);
        let filled = pattern.split_once('%').and_then(|(start, rest)| {
            let (width, end) = rest.split_once('d')?;
            let width: usize = format!("0{width}")
                .parse()
                .ok()
                .filter(|width| *width <= MAX_NUMBER_WIDTH)?;
            Some(format!("{start}{number:0width$}{end}"))
        });
        let fault = || {
            refusal(format!(
                "`<{key}>` is {}, and not a pattern such as `tests/%02d`",
                quote(pattern)
            ))
        };
        self.path(&filled.ok_or_else(fault)?)
    }
}
