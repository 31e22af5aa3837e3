//! What every message is made with: plain wording, aligned tables, and the escaping that keeps
//! users' text from acting on a terminal.

mod escape;
mod names;
mod people;
mod table;
mod words;

pub(crate) use escape::clipped_lines_with;
pub use escape::{
    Cut, brief, clipped_lines, escape, escape_lines, escape_markup, first_char, is_continuation,
    is_invisible, quote, shell_word, toml_string,
};
pub use names::{folded, nearest, suggest};
pub use people::{Likeness, Person, PersonName};
pub use table::aligned;
pub use words::{counted, first_few, listed, plural};

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn nothing_that_acts_on_a_terminal_survives() {
        assert_eq!(escape(b"a\x1b[2J\t\xff\xc3\xa9"), "a\\u{1b}[2J\\t\\xFFé");
        assert_eq!(escape("\u{202e}x\u{a0}\u{9b}"), "\\u{202e}x\\u{a0}\\u{9b}");
        assert_eq!(escape_lines("a\r\nb\n"), "a\\r\nb\n");
    }

    #[test]
    fn a_long_value_keeps_both_ends() {
        assert_eq!(brief("1".repeat(40)), "1".repeat(40));
        assert_eq!(
            brief(format!("{}9", "1".repeat(40))),
            format!("{}…11111119", "1".repeat(28))
        );
    }

    #[test]
    fn a_path_is_one_harmless_shell_word() {
        let words =
            ["a/b.c", "João d'Ávila $(x).c", "-rf", "a\n'"].map(|path| shell_word(Path::new(path)));
        assert_eq!(
            words,
            [
                "a/b.c",
                r"'João d'\''Ávila $(x).c'",
                "./-rf",
                r"$'a\x0a\x27'"
            ]
        );
    }

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(
            clipped_lines(b"1\n2\n3\n4\n5\n6\n", 4),
            ["1", "2", "3", "… (2 lines more)", "6"]
        );
        assert_eq!(
            clipped_lines("x".repeat(203).as_bytes(), 4),
            [format!("{}… (3 bytes more)", "x".repeat(200))]
        );
    }

    #[test]
    fn nouns_agree_with_their_count() {
        let phrases = [(1, "row"), (0, "row"), (2, "query"), (2, "day"), (3, "box")]
            .map(|(n, noun)| counted(n, noun));
        assert_eq!(
            phrases,
            ["1 row", "0 rows", "2 queries", "2 days", "3 boxes"]
        );
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(
            suggest("rnage", ["count", "range"]),
            "did you mean `range`?"
        );
        assert_eq!(
            suggest("colour", ["length", "range"]),
            "expected `length` or `range`"
        );
    }
}
