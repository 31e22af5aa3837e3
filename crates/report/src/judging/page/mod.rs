//! The class on one page: an HTML file that needs nothing else.
//!
//! Each module here words a part of the page as data, which a file in `templates/` lays
//! out. The templates escape all that they are given. The page can be read with no script; the files
//! in `scripts/` add searching, sorting and the forms that write the decisions.

mod bugs;
mod code;
mod decisions;
mod earlier;
mod figures;
mod phrases;
mod questions;
mod students;

use judge::{ClassResults, StudentResult};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use run::LoadedSpec;
use serde_json::json;
use support::lang::Lang;
use support::text::escape;

pub use self::earlier::students_in;
use self::students::People;

macro_rules! templates {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("templates/", $name)))),*]
    };
}

/// The extension of a template's name is what turns escaping on.
const TEMPLATES: [(&str, &str); 6] = templates![
    "page.html",
    "parts.html",
    "questions.html",
    "bugs.html",
    "students.html",
    "decisions.html"
];
const STYLE: &str = concat!(
    include_str!("styles/screen.css"),
    include_str!("styles/print.css")
);
/// Each script uses those before it.
const SCRIPT: &str = concat!(
    include_str!("scripts/table.js"),
    include_str!("scripts/navigation.js"),
    include_str!("scripts/drafts.js"),
    include_str!("scripts/sheet.js"),
    include_str!("scripts/forms.js")
);

/// Writes the page of a `class` that was judged on a `spec`.
pub fn html(lang: Lang, class: &ClassResults, spec: &LoadedSpec) -> String {
    let people = People::of(class);
    let scores = Vec::from_iter(class.students.iter().filter_map(StudentResult::score));
    let context = json!({
        "style": STYLE,
        "script": SCRIPT,
        "words": phrases::fixed(lang),
        "title": escape(spec.title().unwrap_or(spec.name())),
        "size": lang.students(class.students.len()),
        "is_unfinished": class.is_partial() || !class.are_scores_final,
        "totals": figures::totals(lang, class),
        "questions": questions::open(lang, class, &people),
        "answered": questions::answered(lang, class, &people),
        "troubles": questions::troubles(lang, class, &people),
        "doubts": questions::doubts(lang, class, &people),
        "mean": figures::mean(lang, &scores),
        "bars": figures::bars(lang, &scores),
        "bugs": bugs::bugs(lang, class, &people),
        "wordings": bugs::wordings(class, &people),
        "students": students::rows(lang, &people, spec),
        "decisions": decisions::in_force(lang, class, spec),
        "strength": figures::strength(lang, spec, &class.suite),
    });
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let page = TEMPLATES
        .into_iter()
        .try_for_each(|(name, source)| environment.add_template(name, source))
        .and_then(|()| {
            environment
                .get_template("page.html")?
                .render(Serde(context))
        });
    page.expect("the templates are fixed, and fit their context")
}
