//! Reading a package of Polygon, whose `problem.xml` says where everything is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use engine::spec::languages::Languages;
use engine::spec::{IcpcFlags, Io};
use run::source_text;
use support::error::{Error, Result};
use support::files;
use support::number::Number;
use support::text::{quote, toml_string};

use crate::cross_check::PackageValidator;
use crate::exercise::{ImportedCase, ImportedExercise, ImportedGroup, submission_rule};
use crate::icpc::{self, PackageVersion};
use crate::ledger::shown;
use crate::program::{PortableFile, PortableProgram, is_contest_source};
use crate::xml::{self, XmlElement};
use crate::{
    case_folder, entries_in, has_extension_among, jury, non_negative, read_text, refusal,
    with_slashes,
};

pub(super) const FILE: &str = "problem.xml";
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_NUMBER_WIDTH: usize = 20;
/// Each part of a statement has a file, and a heading in English and in Portuguese.
const SECTIONS: [(&str, [&str; 2]); 6] = [
    ("legend", ["", ""]),
    ("input", ["Input", "Entrada"]),
    ("output", ["Output", "Saída"]),
    ("interaction", ["Interaction", "Interação"]),
    ("scoring", ["Scoring", "Pontuação"]),
    ("notes", ["Notes", "Observações"]),
];
const PORTUGUESE: &str = "portuguese";
const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "eps", "pdf"];
/// testlib's standard checkers that accept just what ICPC's default one does with these flags.
const STANDARD_CHECKERS: [(&str, &str); 9] = [
    ("wcmp", "case_sensitive"),
    ("ncmp", "case_sensitive"),
    ("icmp", "case_sensitive"),
    ("hcmp", "case_sensitive"),
    ("yesno", ""),
    ("nyesno", ""),
    ("rcmp4", "float_tolerance 1e-4"),
    ("rcmp6", "float_tolerance 1e-6"),
    ("rcmp9", "float_tolerance 1e-9"),
];
/// A testlib program gives part of a test's points by one of these calls.
const PARTIAL_POINTS: [&str; 2] = ["quitp(", "(_pc("];
/// Each tag of a solution, and its folder of `submissions/`.
const TAGS: [(&str, &str); 9] = [
    ("main", "accepted"),
    ("accepted", "accepted"),
    ("wrong-answer", "wrong_answer"),
    ("presentation-error", "wrong_answer"),
    ("time-limit-exceeded", "time_limit_exceeded"),
    ("memory-limit-exceeded", "run_time_error"),
    (
        "time-limit-exceeded-or-memory-limit-exceeded",
        "brute_force",
    ),
    ("time-limit-exceeded-or-accepted", "slow_or_accepted"),
    ("rejected", "rejected"),
];

/// A package that is being read.
struct PolygonImport<'a> {
    root: &'a Path,
    problem: XmlElement<'a>,
    exercise: ImportedExercise,
}

pub(super) fn import(root: &Path) -> Result<ImportedExercise> {
    let path = root.join(FILE);
    let text = read_text(&path, MAX_FILE_BYTES)?;
    let document = xml::parse(&text).map_err(|error| error.note(format!("in {FILE}")))?;
    let file = XmlElement::around(&document);
    let testsets: Vec<XmlElement<'_>> = file.at("problem/judging/testset").collect();
    let usual = testsets
        .iter()
        .find(|testset| testset.attribute("name") == "tests");
    let (Some(problem), Some(&testset)) = (file.at("problem").next(), usual.or(testsets.first()))
    else {
        return Err(refusal(format!(
            "{FILE} has no `<testset>`, so this is no package of Polygon"
        )));
    };
    let mut package = PolygonImport {
        root,
        problem,
        exercise: ImportedExercise::default(),
    };
    package.exercise.ledger.take(&path);
    package.require_plain_runs()?;
    package.add_io()?;
    package.add_statement()?;
    package.add_limits(testset)?;
    package.add_cases(testset)?;
    package.add_jury()?;
    package.add_validator()?;
    add_score(&mut package.exercise, testset)?;
    package.add_solutions()?;
    let others = testsets.iter().filter(|other| **other != testset);
    let others: Vec<String> = others.map(|other| quote(other.attribute("name"))).collect();
    package.exercise.warn_of(
        "a spec has one set of tests, so these testsets are left out",
        &others,
    );
    Ok(package.exercise)
}

impl PolygonImport<'_> {
    /// The file that `problem.xml` means by a path, which may be missing.
    fn path(&self, written: &str) -> Result<PathBuf> {
        let path = PathBuf::from(written.trim().replace('\\', "/"));
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !path.components().all(stays_inside) {
            return Err(refusal(format!(
                "{FILE} names {}, which is outside the package",
                quote(written)
            )));
        }
        Ok(self.root.join(path))
    }

    /// Adds an `[io]` if its programs use named files.
    fn add_io(&mut self) -> Result<()> {
        let is_interactive = self.problem.at("assets/interactor").next().is_some();
        let mut lines = Vec::new();
        for (key, stream) in [("input", "stdin"), ("output", "stdout")] {
            let (attribute, judging) = (format!("{key}-file"), self.problem.at("judging").next());
            let name = judging.map_or("", |judging| judging.attribute(&attribute));
            let obstacle = match name {
                _ if ["", stream].contains(&name) => continue,
                _ if is_interactive => "which cannot go with an interactor",
                _ if name == "arguments" || !Io::is_file_name(name) => "which `[io]` cannot name",
                _ => {
                    lines.push(format!("{key} = {}", toml_string(name)));
                    continue;
                }
            };
            let message = format!("its programs use the file {}, {obstacle}", quote(name));
            let advice =
                format!("if they may use the standard streams, empty `{attribute}` in {FILE}");
            return Err(refusal(message).note(advice));
        }
        self.exercise.add_table("[io]", lines);
        Ok(())
    }

    fn require_plain_runs(&self) -> Result<()> {
        for judging in self.problem.at("judging") {
            if !["", "1"].contains(&judging.attribute("run-count")) {
                return Err(refusal(
                    "a problem that runs a program twice on each test cannot be imported",
                ));
            }
        }
        let mut assets = self.problem.at("files/resources/file/assets/asset");
        if assets.any(|asset| asset.attribute("name") == "solution") {
            return Err(refusal(
                "a problem whose programs are built with a grader cannot be imported",
            )
            .note("for a function, write a spec with a `[function]`"));
        }
        Ok(())
    }

    fn add_limits(&mut self, testset: XmlElement<'_>) -> Result<()> {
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

    /// Adds the cases in the order of their numbers.
    fn add_cases(&mut self, testset: XmlElement<'_>) -> Result<()> {
        let tests: Vec<XmlElement<'_>> = testset.at("tests/test").collect();
        let stated = testset.text("test-count").trim().parse().unwrap_or(0);
        let count = tests.len().max(stated);
        let is_interactive = self.problem.at("assets/interactor").next().is_some();
        let width = count.to_string().len().max(2);
        for number in 1..=count {
            let input = self.numbered(testset, "input-path-pattern", number)?;
            let answer = self.numbered(testset, "answer-path-pattern", number)?;
            let needed = &[&input, &answer][..if is_interactive { 1 } else { 2 }];
            if let Some(missing) = needed.iter().find(|path| !path.is_file()) {
                let message = format!("test {number} has no file {}", shown(self.root, missing));
                return Err(refusal(message)
                    .note("a standard package of Polygon has neither the generated tests nor the answers")
                    .note("create a full package and download its Linux form, or run the package's doall.sh first"));
            }
            let is_sample = tests
                .get(number - 1)
                .is_some_and(|test| test.attribute("sample") == "true");
            let ledger = &mut self.exercise.ledger;
            let input = ledger.lines(&input)?;
            let answer = answer.is_file().then(|| ledger.lines(&answer));
            self.exercise.cases.push(ImportedCase {
                name: format!("{}/{number:0width$}", case_folder(is_sample)),
                input,
                answers: Vec::from_iter(answer.transpose()?),
            });
        }
        Ok(())
    }

    /// Fills in a pattern such as `tests/%02d.a`.
    fn numbered(&self, testset: XmlElement<'_>, key: &str, number: usize) -> Result<PathBuf> {
        let pattern = testset.text(key);
        let filled = pattern.split_once('%').and_then(|(start, rest)| {
            let (width, end) = rest.split_once('d')?;
            let width: usize = format!("0{width}").parse().ok()?;
            (width <= MAX_NUMBER_WIDTH).then(|| format!("{start}{number:0width$}{end}"))
        });
        let fault = || {
            refusal(format!(
                "`<{key}>` is {}, and not a pattern such as `tests/%02d`",
                quote(pattern)
            ))
        };
        self.path(&filled.ok_or_else(fault)?)
    }

    fn add_statement(&mut self) -> Result<()> {
        let names = self.problem.at("names/name");
        let name = names.min_by_key(|name| rank(name.attribute("language")));
        let title = name.map_or(self.problem.attribute("short-name"), |name| {
            name.attribute("value")
        });
        if !title.is_empty() {
            self.exercise.set("title", title);
        }
        let folders = entries_in(&self.root.join("statement-sections"))?;
        let folders = folders.into_iter().filter(|folder| folder.is_dir());
        let language = match folders.min_by_key(|folder| rank(&files::name_of(folder))) {
            Some(folder) => self.add_sections(&folder)?,
            None => self.add_whole_statement()?,
        };
        if language == PORTUGUESE {
            self.exercise.set("lang", "pt");
        }
        Ok(())
    }

    /// Joins the statement's parts, since the whole LaTeX needs Polygon's own style. Gives the language.
    fn add_sections(&mut self, folder: &Path) -> Result<String> {
        let language = files::name_of(folder);
        let mut text = String::new();
        for (name, headings) in SECTIONS {
            let path = folder.join(name).with_extension("tex");
            if !path.is_file() {
                continue;
            }
            self.exercise.ledger.take(&path);
            let part = files::read_source(&path)?.text;
            let heading = headings[usize::from(language == PORTUGUESE)];
            if !heading.is_empty() && !part.trim().is_empty() {
                text += &format!("\\section*{{{heading}}}\n\n");
            }
            text += &format!("{}\n\n", part.trim());
        }
        self.exercise.ledger.take(&folder.join("name.tex"));
        self.exercise
            .files
            .add("statement/problem.tex", text.trim().to_owned() + "\n");
        self.exercise.set("statement", "statement/problem.tex");
        self.add_pictures(folder)?;
        Ok(language)
    }

    /// Copies the statement that the package has in one file, and gives its language.
    fn add_whole_statement(&mut self) -> Result<String> {
        let mut statements = Vec::new();
        for statement in self.problem.at("statements/statement") {
            let path = self.path(statement.attribute("path"))?;
            let kind = ["html", "md", "pdf", "tex"]
                .iter()
                .position(|kind| files::has_extension(&path, kind));
            if let Some(kind) = kind
                && path.is_file()
            {
                let language = statement.attribute("language");
                statements.push(((rank(language), kind), language, path));
            }
        }
        let Some((_, language, path)) = statements.into_iter().min_by_key(|own| own.0) else {
            return Ok(String::new());
        };
        let name = format!("statement/{}", files::name_of(&path));
        self.exercise.copy(&name, &path)?;
        self.exercise.set("statement", &name);
        self.add_pictures(&path.with_file_name(""))?;
        Ok(language.to_owned())
    }

    fn add_pictures(&mut self, folder: &Path) -> Result<()> {
        for file in files::entries(folder)? {
            let name = files::name_of(&file);
            // The tutorial gives the solution away.
            if has_extension_among(&file, &PICTURES) && !name.starts_with("tutorial.") {
                self.exercise.copy(&format!("statement/{name}"), &file)?;
            }
        }
        Ok(())
    }

    fn source_of(&self, asset: XmlElement<'_>) -> Result<PathBuf> {
        let source = asset.at("source").next();
        self.path(source.map_or("", |source| source.attribute("path")))
    }

    /// Counts a `source` as dealt with. An asset that names none has the package's folder for a path.
    fn take_if_file(&mut self, source: &Path) {
        if source.is_file() {
            self.exercise.ledger.take(source);
        }
    }

    /// Says what stops the program at `source` from being built here, if anything does.
    fn lack_of(&self, source: &Path) -> Result<Option<String>> {
        let name = shown(self.root, source);
        if !source.is_file() {
            return Ok(Some(format!("{name} is no source in the package")));
        }
        let text = files::read_source(source)?.text;
        let needed = PortableProgram::at(source, Languages::shipped())?.files;
        let has_testlib = needed.iter().any(|file| file.name.ends_with("testlib.h"));
        let lack = match is_contest_source(source) {
            true if files::has_extension(source, "java") && text.contains("ru.ifmo.testlib") => {
                "needs testlib for Java"
            }
            true if text.lines().any(includes_testlib) && !has_testlib => {
                "needs testlib.h, which is not beside it"
            }
            false if !text.starts_with("#!") => "is not in C, C++, Python, Java or Rust",
            _ => return Ok(None),
        };
        Ok(Some(format!("{name} {lack}")))
    }

    /// Copies the asset's program into the folder `role`, and gives the path of its main file.
    fn add_program(&mut self, role: &str, asset: XmlElement<'_>) -> Result<String> {
        let source = self.source_of(asset)?;
        if let Some(lack) = self.lack_of(&source)? {
            return Err(refusal(format!("the {role} {lack}")));
        }
        let program = PortableProgram::at(&source, Languages::shipped())?;
        let path_of = |file: &PortableFile| with_slashes(&Path::new(role).join(&file.name));
        for file in &program.files {
            self.exercise.copy(&path_of(file), &file.original)?;
        }
        self.find_testlib_beside(role, &program.files[0])?;
        Ok(path_of(&program.files[0]))
    }

    /// Puts `<testlib.h>` in quotes, since only Polygon's compiler has it among its own headers.
    fn find_testlib_beside(&mut self, folder: &str, main: &PortableFile) -> Result<()> {
        let text = files::read_source(&main.original)?.text;
        if text.contains("<testlib.h>") {
            let path = Path::new(folder).join(&main.name);
            self.exercise.warn(format!(
                "{} now includes \"testlib.h\" in quotes",
                path.display()
            ));
            self.exercise
                .files
                .add(path, text.replace("<testlib.h>", "\"testlib.h\""));
        }
        Ok(())
    }

    fn add_jury(&mut self) -> Result<()> {
        let problem = self.problem;
        let checker = problem.at("assets/checker").next();
        let interactor = problem.at("assets/interactor").next();
        let name = checker.map_or("", |checker| checker.attribute("name"));
        let mut standard = STANDARD_CHECKERS.iter();
        let flags = standard.find(|(own, _)| name == format!("std::{own}.cpp"));
        if interactor.is_none() && (checker.is_none() || flags.is_some()) {
            match checker {
                Some(checker) => self.take_if_file(&self.source_of(checker)?),
                None => self
                    .exercise
                    .warn("the package has no checker, so the words of an output are compared"),
            }
            let words = flags
                .map_or("case_sensitive", |(_, flags)| flags)
                .split_whitespace();
            let flags = IcpcFlags::parse(&Vec::from_iter(words.map(str::to_owned)))
                .map_err(Error::usage)?;
            self.exercise.compare_by(&flags.rules);
            return Ok(());
        }
        for &asset in interactor.iter().chain(&checker) {
            let text = source_text(&self.source_of(asset)?);
            if PARTIAL_POINTS.iter().any(|call| text.contains(call)) {
                return Err(refusal(format!(
                    "the {} gives part of a test's points, which `[score]` cannot say",
                    asset.name()
                )));
            }
        }
        let mut lines = Vec::new();
        if let Some(interactor) = interactor {
            let path = self.add_program("interactor", interactor)?;
            self.exercise.set("interactor", &path);
        }
        if let Some(checker) = checker {
            let path = self.add_program("checker", checker)?;
            lines.push(format!("checker = {}", toml_string(&path)));
        }
        lines.push("convention = \"testlib\"".to_owned());
        self.exercise.add_table("[output]", lines);
        Ok(())
    }

    /// Adds the validators that can be used. They only guard the tests, so losing one changes no verdict.
    fn add_validator(&mut self) -> Result<()> {
        let problem = self.problem;
        let mut programs = Vec::new();
        let listed = problem.at("assets/validators/validator");
        for validator in listed.chain(problem.at("assets/validator")) {
            let source = self.source_of(validator)?;
            let text = source_text(&source);
            let asks_for_group = text.contains(".group()") || text.contains(".testset()");
            let lack = asks_for_group.then(|| "it must be told each test's group".to_owned());
            match self.lack_of(&source)?.or(lack) {
                Some(lack) => self
                    .exercise
                    .warn(format!("a validator is left out, since {lack}")),
                None => programs.push(PortableProgram::at(&source, Languages::shipped())?),
            }
        }
        if programs.is_empty() {
            return Ok(());
        }
        for file in programs.iter().flat_map(|program| &program.files) {
            self.exercise.ledger.take(&file.original);
        }
        for program in &programs {
            let validator = PackageValidator::at(program.files[0].original.clone(), 0)?;
            self.exercise.validators.push(validator);
        }
        self.exercise.has_validator = true;
        let mains = Vec::from_iter(programs.iter().map(|program| program.files[0].clone()));
        self.exercise
            .files
            .add_all("validator", jury::validators_as_one(programs, 0)?);
        for main in &mains {
            self.find_testlib_beside("validator", main)?;
        }
        self.exercise.set("validator", "validator");
        Ok(())
    }

    fn add_solutions(&mut self) -> Result<()> {
        let problem = self.problem;
        let mut rules = BTreeMap::new();
        let (mut accepted, mut left_out) = (Vec::new(), Vec::new());
        for solution in problem.at("assets/solutions/solution") {
            let source = self.source_of(solution)?;
            let tag = solution.attribute("tag");
            let known = TAGS.iter().find(|(own, _)| *own == tag);
            let (Some(&(_, folder)), true) =
                (known, source.is_file() && is_contest_source(&source))
            else {
                self.take_if_file(&source);
                left_out.push(format!("{} ({})", shown(self.root, &source), quote(tag)));
                continue;
            };
            let name = files::name_of(&source);
            let path = self.exercise.add_submission(folder, &name, &source)?;
            self.exercise
                .ledger
                .take(&source.with_file_name(name + ".desc"));
            if folder == "accepted" {
                let position = if tag == "main" { 0 } else { accepted.len() };
                accepted.insert(position, (path, source));
            }
            let verdicts = match folder {
                "accepted" => continue,
                "slow_or_accepted" => [vec!["AC".to_owned(), "TLE".to_owned()], Vec::new()],
                _ => icpc::default_rule(folder, PackageVersion::Current),
            };
            rules.insert(folder, submission_rule(folder, verdicts));
        }
        self.exercise.warn_of(
            "these solutions are left out, for their language, their tag or a missing file",
            &left_out,
        );
        self.exercise.offer_best_solution(&accepted);
        self.exercise.add_table("[submissions]", rules.values());
        Ok(())
    }
}

/// Ranks a statement's language: English comes first, then Portuguese, then any other.
fn rank(language: &str) -> usize {
    ["english", PORTUGUESE]
        .iter()
        .position(|own| *own == language)
        .unwrap_or(usize::MAX)
}

fn includes_testlib(line: &str) -> bool {
    line.trim_start().starts_with('#') && line.contains("testlib.h")
}

/// The points of a test or a group, or `None` if it states none.
fn points_of(element: XmlElement<'_>) -> Result<Option<Number>> {
    let written = element.attribute("points");
    match non_negative(written) {
        None if !written.is_empty() => Err(refusal(format!(
            "{} is not a number of points, 0 or more",
            quote(written)
        ))),
        points => Ok(points),
    }
}

/// Adds the points of the testset's tests and groups. The `exercise` has its cases already, in order.
fn add_score(exercise: &mut ImportedExercise, testset: XmlElement<'_>) -> Result<()> {
    // Each test starts as a group of its own, under the name of Polygon's group.
    let mut tests: BTreeMap<&str, Vec<ImportedGroup>> = BTreeMap::new();
    for (test, case) in testset.at("tests/test").zip(&exercise.cases) {
        let points = points_of(test)?.unwrap_or(Number::ZERO);
        let own = tests.entry(test.attribute("group")).or_default();
        own.push(ImportedGroup::of(&case.name, points));
    }
    let mut waiting: Vec<XmlElement<'_>> = testset.at("groups/group").collect();
    let declared = BTreeSet::from_iter(waiting.iter().map(|group| group.attribute("name")));
    let mut groups: Vec<ImportedGroup> = Vec::new();
    // The names that each of Polygon's groups has become.
    let mut names: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, own) in tests.iter().filter(|(name, _)| !declared.contains(*name)) {
        names.insert(name, own.iter().map(|group| group.name.clone()).collect());
        groups.extend_from_slice(own);
    }
    while !waiting.is_empty() {
        let needs_of = |group: XmlElement<'_>| {
            let needed = group
                .at("dependencies/dependency")
                .map(|other| names.get(other.attribute("group")).cloned());
            Some(needed.collect::<Option<Vec<_>>>()?.concat())
        };
        let ready = waiting
            .iter()
            .enumerate()
            .find_map(|(at, group)| Some((at, needs_of(*group)?)));
        let Some((at, needs)) = ready else {
            let name = quote(waiting[0].attribute("name"));
            return Err(refusal(format!(
                "the group {name} depends on itself, or on a group that does not exist"
            )));
        };
        let group = waiting.remove(at);
        let name = group.attribute("name");
        let mut own = tests.remove(name).unwrap_or_default();
        let sum: Number = own.iter().map(|test| &test.weight).sum();
        if group.attribute("points-policy") == "complete-group" && !own.is_empty() {
            let stated = points_of(group)?.filter(|points| *points > Number::ZERO);
            own = vec![ImportedGroup {
                cases: own.into_iter().map(|test| test.name).collect(),
                ..ImportedGroup::of(&format!("group {name}"), stated.unwrap_or(sum))
            }];
        } else if points_of(group)?.is_some_and(|points| points > Number::ZERO)
            && sum == Number::ZERO
        {
            return Err(refusal(format!(
                "the group {} has points, and no test that earns them",
                quote(name)
            )));
        }
        names.insert(name, own.iter().map(|group| group.name.clone()).collect());
        groups.extend(own.into_iter().map(|group| ImportedGroup {
            needs: needs.clone(),
            ..group
        }));
    }
    if groups.iter().all(|group| group.weight == Number::ZERO) {
        return Ok(());
    }
    exercise.score_by_sum(&groups)
}
