//! A course's own checks, on top of the library: `cargo run --example course_oracle`.
//!
//! In a course's repository, each of the two functions would be a `#[test]`.

use std::error::Error;
use std::fs::File;

use gabarito::Spec;

/// Every input that the course hands out must be valid.
fn the_handout_is_valid() -> Result<(), Box<dyn Error>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/spec/starter");
    let report = Spec::load(folder)?.validate(File::open(format!("{folder}/data/sample/1.in"))?)?;
    for fault in report.faults() {
        eprintln!("{fault}");
    }
    assert!(report.is_valid());
    Ok(())
}

/// The answer printed in the lecture notes must be the right one.
fn the_notes_are_right() -> Result<(), Box<dyn Error>> {
    let input = "2\n0 255 255 255 255\n200 1 200 200 1\n0\n";
    assert_eq!(
        Spec::built_in("optical-mark")?.solve(input.as_bytes())?,
        b"A\n*\n"
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    the_handout_is_valid()?;
    the_notes_are_right()?;
    println!("both checks hold");
    Ok(())
}
