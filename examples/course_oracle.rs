//! `cargo test` as the oracle for a course's own exercise, with no parsing by hand.
//!
//! The exercise: given the hours at which a day's lectures start and end, how many rooms are
//! needed, and from which hour are they all in use? Its grammar and bounds are in `rooms/`.
//!
//! `cargo test --example course_oracle` runs the two checks, and so does `cargo run`.

use gabarito::{Size, Spec};
use proptest::prelude::*;
use serde::Deserialize;

// The AST. Each field has the name of a rule.

#[derive(Debug, Deserialize)]
struct Day {
    #[serde(rename = "lecture")]
    lectures: Vec<Lecture>,
}

#[derive(Debug, Deserialize)]
struct Lecture {
    start: u8,
    end: u8,
}

#[derive(Debug, Default, PartialEq)]
struct Peak {
    rooms: usize,
    hour: u8,
}

/// The solver: one pass over the starts, with the ends in order beside them.
fn solve(day: &Day) -> Peak {
    let mut starts: Vec<u8> = day.lectures.iter().map(|lecture| lecture.start).collect();
    let mut ends: Vec<u8> = day.lectures.iter().map(|lecture| lecture.end).collect();
    starts.sort_unstable();
    ends.sort_unstable();

    let mut peak = Peak::default();
    let mut ended = 0;
    for (started, hour) in (1..).zip(starts) {
        // A room is free again at the very hour its lecture ends.
        while ends[ended] <= hour {
            ended += 1;
        }
        let rooms = started - ended;
        if rooms > peak.rooms {
            peak = Peak { rooms, hour };
        }
    }
    peak
}

/// The reference: count the lectures in each hour.
fn solve_naively(day: &Day) -> Peak {
    let mut peak = Peak::default();
    for hour in 0..24 {
        let is_on = |lecture: &&Lecture| (lecture.start..lecture.end).contains(&hour);
        let rooms = day.lectures.iter().filter(is_on).count();
        if rooms > peak.rooms {
            peak = Peak { rooms, hour };
        }
    }
    peak
}

fn render(peak: &Peak) -> String {
    format!("{} rooms from {:02}:00\n", peak.rooms, peak.hour)
}

fn spec() -> Spec {
    Spec::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rooms")).unwrap()
}

#[cfg_attr(test, test)]
fn the_solver_agrees_with_the_reference() {
    let config = ProptestConfig {
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(day in spec().inputs_as::<Day>(Size::Small))| {
        prop_assert_eq!(solve(&day), solve_naively(&day));
    });
}

#[cfg_attr(test, test)]
fn the_handout_has_these_exact_bytes() {
    let handout = "3\n8 10\n10 12\n9 11\n";
    let day: Day = spec().parse_as(handout.as_bytes()).unwrap();
    // As `Debug`, so that a lost line end or a trailing space shows.
    insta::assert_debug_snapshot!(render(&solve(&day)), @r#""2 rooms from 09:00\n""#);
}

fn main() {
    the_solver_agrees_with_the_reference();
    the_handout_has_these_exact_bytes();
    println!("both checks hold");
}
