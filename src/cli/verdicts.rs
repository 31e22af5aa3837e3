//! What `judge` tells people: of one program, of a class, and to each student.

use crate::engine::Spec;
use crate::judge::{Counterexample, Examination, Student, Suite, Verdict};
use crate::support::text::{aligned, clipped_lines, counted, escape, is_invisible, listed};

/// How many lines of an input or an output are shown.
const LINES: usize = 24;
/// The longest input that goes into a command.
const COMMAND_BYTES: usize = 200;

/// Everything known about one program.
pub(super) struct Page<'a> {
    pub student: &'a Student,
    pub examination: &'a Examination,
    pub suite: &'a Suite,
    /// The command that judges it alone, and the flags that give the same tests.
    pub repeat: Option<(String, String)>,
}

/// `text` under a heading, indented, from near its line `from`.
fn block(heading: &str, text: &[u8], from: usize) -> String {
    let skipped = if from > LINES / 2 { from - 3 } else { 0 };
    let rest = text
        .splitn(skipped + 1, |&byte| byte == b'\n')
        .nth(skipped)
        .unwrap_or_default();
    let mut lines = clipped_lines(rest, LINES);
    if skipped > 0 {
        lines.insert(0, format!("… (from line {})", skipped + 1));
    }
    let body: String = lines
        .iter()
        .map(|line| {
            if line.is_empty() {
                "\n".to_owned()
            } else {
                format!("    {line}\n")
            }
        })
        .collect();
    if body.is_empty() {
        format!("  {heading}: nothing\n")
    } else {
        format!("  {heading}:\n{body}")
    }
}

/// A shell command that prints `input`, if a short and plain one does.
fn printing(input: &[u8]) -> Option<String> {
    let text = str::from_utf8(input).ok().filter(|text| {
        text.len() <= COMMAND_BYTES
            && !text
                .chars()
                .any(|character| character != '\n' && is_invisible(character))
    })?;
    let format = text
        .replace('\\', "\\\\")
        .replace('%', "%%")
        .replace('\n', "\\n")
        .replace('\'', r"'\''");
    Some(format!(
        "printf {}'{format}'",
        if text.starts_with('-') { "-- " } else { "" }
    ))
}

impl Page<'_> {
    fn score(&self) -> String {
        format!(
            "{}, {} of {} passed",
            self.examination.verdict,
            self.examination.passed(),
            counted(self.suite.tests.len(), "test")
        )
    }

    pub(super) fn summary(&self) -> String {
        format!(
            "{}: {}\n{}",
            escape(self.student.program.display().to_string()),
            self.score(),
            self.details()
        )
    }

    fn details(&self) -> String {
        let Some(found) = &self.examination.counterexample else {
            return if self.examination.compiler.is_empty() {
                String::new()
            } else {
                format!(
                    "\n{}",
                    block("the compiler says", &self.examination.compiler, 1)
                )
            };
        };
        let Counterexample {
            origin,
            input,
            expected,
            failure,
            is_cut_short,
            is_erratic,
        } = found;
        let effort = if *is_cut_short {
            " in the time allowed"
        } else {
            ""
        };
        let mut text = format!(
            "\nThe smallest failing input found{effort}, starting from {}:\n",
            escape(origin)
        );
        text += &block("input", input, 1);
        text += &block("expected", &expected.output, failure.mismatch.line);
        text += &block("actual", &failure.actual, failure.mismatch.line);
        if !failure.stderr.is_empty() {
            text += &block("standard error", &failure.stderr, 1);
        }
        text += &format!("  {}\n", failure.mismatch.reason);
        if *is_erratic {
            text += "\nThe program is erratic: it did something else when given this input again. Look for\na variable with no initial value, an index out of bounds, or a time close to the limit.\n";
        }
        if let Some((command, same_tests)) = &self.repeat {
            let command = printing(input).map_or(format!("{command} {same_tests}"), |printing| {
                format!("{printing} | {command} --input -")
            });
            text += &format!("\nTo repeat it:\n  {command}\n");
        }
        text
    }

    /// The page that the student gets.
    pub(super) fn feedback(&self, spec: &Spec) -> String {
        let Student { id, name, .. } = self.student;
        let not_run = if self.examination.verdict == Verdict::CompileError {
            "not run"
        } else {
            "not run, after three time-outs"
        };
        let result = |position: usize| {
            self.examination
                .results
                .get(position)
                .map_or(not_run.to_owned(), Verdict::to_string)
        };
        let rows: Vec<Vec<String>> = self
            .suite
            .tests
            .iter()
            .enumerate()
            .map(|(position, test)| vec![test.name.clone(), result(position)])
            .collect();
        let (title, who) = (
            escape(spec.title().unwrap_or(spec.name())),
            escape(format!("{id} {name}").trim_end()),
        );
        format!(
            "{title}\n{who}: {}\n{}\nEvery test:\n{}",
            self.score(),
            self.details(),
            aligned(&rows)
        )
    }
}

/// A table of verdicts, then the students grouped by the smallest input they fail.
pub(super) fn class_summary(pages: &[Page<'_>]) -> String {
    let has_names = pages.iter().any(|page| !page.student.name.is_empty());
    let row = |cells: [String; 4]| {
        cells
            .into_iter()
            .enumerate()
            .filter(|(column, _)| has_names || *column != 1)
            .map(|(_, cell)| cell)
            .collect()
    };
    let mut rows: Vec<Vec<String>> =
        vec![row(["id", "name", "passed", "verdict"].map(str::to_owned))];
    let mut groups: Vec<(&Counterexample, Vec<&Page<'_>>)> = Vec::new();
    for page @ Page {
        student,
        examination,
        suite,
        ..
    } in pages
    {
        let erratic = if examination
            .counterexample
            .as_ref()
            .is_some_and(|found| found.is_erratic)
        {
            " (erratic)"
        } else {
            ""
        };
        rows.push(row([
            student.id.clone(),
            student.name.clone(),
            format!("{}/{}", examination.passed(), suite.tests.len()),
            format!("{}{erratic}", examination.verdict),
        ]));
        let Some(found) = &examination.counterexample else {
            continue;
        };
        match groups
            .iter_mut()
            .find(|(first, _)| first.input == found.input)
        {
            Some((_, members)) => members.push(page),
            None => groups.push((found, vec![page])),
        }
    }
    let mut verdicts: Vec<Verdict> = pages.iter().map(|page| page.examination.verdict).collect();
    verdicts.sort();
    let tallies = verdicts
        .chunk_by(|a, b| a == b)
        .map(|same| format!("{} {}", same.len(), same[0]));
    let mut text = format!(
        "{}\n{}: {}\n",
        aligned(&rows),
        counted(pages.len(), "program"),
        tallies.collect::<Vec<_>>().join(", ")
    );

    groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    for (found, members) in groups {
        text += &format!(
            "\n{} {} on:\n",
            counted(members.len(), "program"),
            if members.len() == 1 { "fails" } else { "fail" }
        );
        text += &(block("input", &found.input, 1) + &block("expected", &found.expected.output, 1));
        let reason = |page: &Page<'_>| {
            page.examination
                .counterexample
                .as_ref()
                .map(|found| found.failure.mismatch.reason.clone())
                .unwrap_or_default()
        };
        let mut members = members;
        members.sort_by_key(|page| reason(page));
        for alike in members.chunk_by(|a, b| reason(a) == reason(b)) {
            text += &format!(
                "  {}: {}\n",
                escape(listed(alike.iter().map(|page| &page.student.id), "and")),
                reason(alike[0])
            );
        }
    }
    text
}
