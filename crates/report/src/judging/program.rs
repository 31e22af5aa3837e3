//! The report on one program, for the teacher's terminal and for the student's feedback page.

use std::path::Path;

use judge::{
    Choice, Difference, Examination, Generation, Outcome, Question, QuestionKind, Standing,
    StandingPhrases, Student, StudentResult, TestName, Verdict,
};
use run::LoadedSpec;
use run::wording;
use support::lang::Lang;
use support::text::{escape, escape_lines, is_invisible, listed, shell_word};

use super::block::block;
use super::counterexample::{self, heading};
use super::{path, score};

/// The longest input that goes into a command.
const MAX_INPUT_BYTES: usize = 200;
pub(super) const HOW_TO_ANSWER: &str =
    "To answer, give `--decisions` a sheet with the id under `who`, and a `score` or a `file`.";

support::phrases! {
    pub(crate) trait ReviewPhrases;
    awaits_teacher() =>
        "Your teacher will look at your work, so it has no score yet.",
        "O seu trabalho será visto por quem dá a disciplina, e por isso ainda está sem nota.";
    unclear_file() =>
        "It is not clear which of your files is the program for this exercise.",
        "Não está claro qual dos seus arquivos é o programa deste exercício.";
    unclear_wording() =>
        "Your program says its answers in words that a person must check.",
        "O seu programa dá as respostas com palavras que uma pessoa precisa conferir.";
    unchecked_rules() =>
        "A person must check that your program keeps this exercise's rules on what it may use.",
        "Uma pessoa precisa conferir se o seu programa segue as regras deste exercício sobre o que pode ser usado.";
    uncallable(obstacle) =>
        "The tests cannot call your function in the form that it has: `{obstacle}`.",
        "Os testes não conseguem chamar a sua função na forma que ela tem: `{obstacle}`.";
    unrunnable(files) =>
        "What you handed in cannot be run as a program: {files}.",
        "O que você entregou não pode ser executado como programa: {files}.";
}

/// Says what `check` found in an output.
pub fn checked(found: Option<&Difference>) -> String {
    match found {
        Some(found) => format!("{}: {}", found.verdict().name(), found.describe(Lang::En)),
        None => Verdict::Accepted.name().to_owned(),
    }
}

/// The report for the teacher's terminal.
pub fn summary(lang: Lang, result: &StudentResult, command: &JudgeCommand<'_>) -> String {
    let program = path(&result.student.program);
    let standing = result.standing().describe(lang);
    if let Some(question) = result.open_question() {
        let (asked, id) = (question.describe(lang), &question.id);
        return format!("{program}: {standing}: {asked}\n  This is {id}. {HOW_TO_ANSWER}\n");
    }
    if result.standing() == Standing::NotJudged {
        let why = result.message().unwrap_or_default();
        return format!("{program}: {standing}: {why}\n");
    }
    let mut text = format!(
        "{program}: {}{}",
        opening(lang, result),
        teachers_part(lang, result)
    );
    let Some(found) = result.examined().and_then(Examination::counterexample) else {
        return text;
    };
    let origin = escape(found.origin.describe(lang));
    let heading = lang.starting_from(heading(lang, found), origin);
    text += &counterexample::shown(lang, &heading, found);
    let repeating = command.repeating(&result.student, &found.input.bytes());
    text += &format!("\n{}:\n  {repeating}\n", lang.how_to_repeat());
    // Shrinking may have gone from one fault to another, so the teacher is shown where it began.
    if let TestName::Generated(number) = found.origin {
        let showing = command.showing(number);
        text += &format!("{}:\n  {showing}\n", lang.how_to_see_test());
    }
    text
}

/// The page that the student gets.
pub fn feedback_page(lang: Lang, result: &StudentResult, spec: &LoadedSpec) -> String {
    let title = escape(spec.title().unwrap_or(spec.name()));
    let student = &result.student;
    // A download's own label has the name in it already.
    let who = if student.name.is_empty() || !student.id.contains(&student.name) {
        format!("{} {}", student.id, student.name)
    } else {
        student.name.clone()
    };
    let who = escape(who.trim_end());
    format!("{title}\n{who}: {}", feedback_on(lang, result))
}

/// What a student is told. It shows one input from the hidden tests, and otherwise only counts.
pub fn feedback_on(lang: Lang, result: &StudentResult) -> String {
    let mut text = match (result.open_question(), result.score()) {
        (Some(question), _) => held(lang, question),
        (None, None) => format!("{}\n{}\n", lang.not_judged(), lang.no_score_yet()),
        (None, Some(_)) => opening(lang, result),
    };
    if let Some(examination) = result.examined()
        && let Some(found) = examination.counterexample()
    {
        text += &counterexample::shown(lang, &heading(lang, found), found);
        // The arithmetic would explain a score that is not the student's.
        if result
            .score()
            .is_some_and(|own| own.points == examination.score.points)
        {
            text += &score::arithmetic(lang, examination);
        }
    }
    text + &teachers_part(lang, result)
}

/// What a student is told while a `question` is open. It gives away no answer and no score.
pub fn held(lang: Lang, question: &Question) -> String {
    let why = match &question.kind {
        QuestionKind::File { .. } => lang.unclear_file(),
        QuestionKind::Wording { .. } => lang.unclear_wording(),
        QuestionKind::Rules { .. } => lang.unchecked_rules(),
        QuestionKind::Declaration { obstacle } => lang.uncallable(escape(obstacle)),
        QuestionKind::Form { files } => {
            let files = files.iter().map(|own| wording::unrunnable_file(lang, own));
            lang.unrunnable(lang.all_of(files.take(8)))
        }
    };
    let verdict = Standing::NeedsReview.describe(lang);
    format!("{verdict}\n{why}\n{}\n", lang.awaits_teacher())
}

/// The first lines about a student who has a score.
fn opening(lang: Lang, result: &StudentResult) -> String {
    let given = result.score().filter(|score| score.is_teachers);
    let given = given.map(|own| lang.points(lang.decimal(own.points), lang.decimal(own.maximum)));
    match (result.examined(), given) {
        (Some(examination), None) => outcome(lang, examination),
        (Some(examination), given) => outcome_with(lang, examination, given),
        (None, given) => {
            let standing = result.standing().describe(lang);
            format!("{standing}, {}\n", given.unwrap_or_default())
        }
    }
}

/// Says that the teacher set the score, if so, and gives their comment.
fn teachers_part(lang: Lang, result: &StudentResult) -> String {
    let mut lines = String::new();
    if result.score().is_some_and(|score| score.is_teachers) {
        lines += &format!("\n{}", lang.score_is_teachers());
    }
    if let Some(comment) = &result.decision.comment {
        // Moodle's worksheet finds the end of the comment by its closing mark.
        let comment = escape_lines(comment.replace(['“', '”'], "\"").replace('\t', " "));
        lines += &format!("\n{}: “{comment}”", lang.teachers_comment());
    }
    if lines.is_empty() {
        lines
    } else {
        lines + "\n"
    }
}

/// The verdict and the score, with the file that was judged and any reason that is no test.
pub(super) fn outcome(lang: Lang, examination: &Examination) -> String {
    outcome_with(lang, examination, score::points(lang, examination))
}

fn outcome_with(lang: Lang, examination: &Examination, points: Option<String>) -> String {
    let verdict = examination.verdict().describe(lang);
    let tests = lang.tests(examination.tests());
    let mut text = lang.tests_passed(verdict, examination.passed(), tests);
    if let Some(points) = points {
        text += &format!(", {points}");
    }
    if let Some(choice) = &examination.choice {
        text += &format!("\n{}", describe_choice(lang, choice));
    }
    text + "\n" + &build_failure(lang, examination) + &broken_rules(lang, examination)
}

/// Shows each rule of `[code]` that the program breaks, and is empty if there is none.
fn broken_rules(lang: Lang, examination: &Examination) -> String {
    if examination.breaches().is_empty() || examination.is_missing() {
        return String::new();
    }
    let message = examination.message(lang).unwrap_or_default();
    let lines = message.lines().map(|line| format!("    {line}\n"));
    format!("\n  {}:\n{}", lang.reason(), String::from_iter(lines))
}

/// Says which file was judged, as in "judged `main.c`, and not `old.c`".
pub(super) fn describe_choice(lang: Lang, choice: &Choice) -> String {
    let mut judged = lang.judged_file(path(&choice.file));
    if !choice.passed_over.is_empty() {
        let others = choice.passed_over.iter().map(|file| path(file));
        judged = lang.and_not(judged, listed(others, &lang.nor()));
    }
    match choice.may_be_missing {
        true => format!("{judged}; {}", lang.seems_missing()),
        false => judged,
    }
}

/// Says why the program was not built, and is empty if it was.
fn build_failure(lang: Lang, examination: &Examination) -> String {
    let Outcome::NotBuilt(failure) = &examination.outcome else {
        return String::new();
    };
    let said = wording::build_failure(lang, failure);
    let heading = if examination.has_program() {
        lang.compiler_says()
    } else {
        lang.reason()
    };
    let mut text = format!("\n{}", block(lang, &heading, &said));
    // A compiler speaks English, and may speak of the driver.
    let reason = examination.reason(lang).unwrap_or_default();
    if !examination.is_missing() && !String::from_utf8_lossy(&said).contains(&reason) {
        text += &format!("  {}\n", escape(reason));
    }
    text
}

/// The arguments of `judge` that chose the tests.
pub struct JudgeCommand<'a> {
    pub spec: &'a Path,
    /// The only input, if one was named.
    pub input: Option<&'a Path>,
    pub generation: Generation,
    pub hunts: bool,
    pub decisions: Option<&'a Path>,
    pub roster: Option<&'a Path>,
}

impl JudgeCommand<'_> {
    /// The command that judges the `student` on `input` if that fits in a command, or else on the same tests.
    fn repeating(&self, student: &Student, input: &[u8]) -> String {
        // A command cannot name a folder, which would be taken for a class.
        let program = match student.only_file() {
            Some(file) => shell_word(&file),
            None => format!(
                "{} --only {}{}",
                shell_word(&student.origin),
                shell_word(Path::new(&student.download_id)),
                self.sheets()
            ),
        };
        let judge = format!("gabarito judge {} {program}", shell_word(self.spec));
        if let Some(printf) = printing(input) {
            return format!("{printf} | {judge} --input -");
        }
        if let Some(file) = self.input {
            return format!("{judge} --input {}", shell_word(file));
        }
        let hunt = if self.hunts { " --hunt" } else { "" };
        format!("{judge}{}{hunt}", self.flags())
    }

    /// The command that prints the input of the generated test with this `number`.
    fn showing(&self, number: u64) -> String {
        let spec = shell_word(self.spec);
        format!("gabarito suite {spec}{} --show {number}", self.flags())
    }

    /// The flags that name the sheets which say who the student is and which file is theirs.
    fn sheets(&self) -> String {
        let sheets = [("roster", self.roster), ("decisions", self.decisions)];
        let flag = |(flag, path)| Some(format!(" --{flag} {}", shell_word(path?)));
        sheets.into_iter().filter_map(flag).collect()
    }

    /// The flags that are not the defaults, each after a space.
    fn flags(&self) -> String {
        let Generation {
            count,
            seed,
            effort,
        } = self.generation;
        let default = Generation::default();
        let mut flags = String::new();
        if let Some(count) = count {
            flags += &format!(" --tests {count}");
        }
        if seed != default.seed {
            flags += &format!(" --seed {seed}");
        }
        if effort != default.effort {
            flags += &format!(" --effort {effort}");
        }
        flags
    }
}

/// A shell command that prints `input`, if a short and plain one does.
fn printing(input: &[u8]) -> Option<String> {
    let text = str::from_utf8(input).ok()?;
    let is_plain = |character: char| character == '\n' || !is_invisible(character);
    if text.len() > MAX_INPUT_BYTES || !text.chars().all(is_plain) {
        return None;
    }
    let format = text
        .replace('\\', "\\\\")
        .replace('%', "%%")
        .replace('\n', "\\n")
        .replace('\'', r"'\''");
    let end_of_options = if text.starts_with('-') { "-- " } else { "" };
    Some(format!("printf {end_of_options}'{format}'"))
}
