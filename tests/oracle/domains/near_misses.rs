//! The inputs that are one slip away from a given one. A few of them may be valid too.

pub(super) fn near_misses(input: &str) -> Vec<String> {
    let mut misses = vec![format!("{input}\n")];
    misses.extend(change_one(input, &['\n'], line_slips));
    misses.extend(change_one(input, &[' ', '\n'], word_slips));
    misses
}

/// Cuts `input` after each separator, and puts each slip of each piece in that piece's place.
fn change_one(input: &str, separators: &[char], slips: fn(&str) -> Vec<String>) -> Vec<String> {
    let mut changed = Vec::new();
    let mut start = 0;
    for piece in input.split_inclusive(separators) {
        let before = &input[..start];
        let after = &input[start + piece.len()..];
        for slip in slips(piece) {
            changed.push(format!("{before}{slip}{after}"));
        }
        start += piece.len();
    }
    changed
}

fn line_slips(line: &str) -> Vec<String> {
    let text = line.trim_end_matches('\n');
    vec![
        String::new(),
        line.repeat(2),
        text.to_owned(),
        format!("{text} "),
        format!("{text} \n"),
        format!("{text}\r\n"),
    ]
}

/// `piece` is a word with the space or line end that follows it.
fn word_slips(piece: &str) -> Vec<String> {
    let (word, separator) = piece.split_at(piece.len() - 1);
    let mut slips = vec![
        String::new(),
        format!("{word} {word}"),
        format!("0{word}"),
        format!("+{word}"),
        format!("-{word}"),
        format!("{word}."),
        format!("{word}.0"),
    ];
    if let Ok(value) = word.parse::<i64>() {
        slips.extend([-2, -1, 1, 2].map(|step| (value + step).to_string()));
    }
    for slip in &mut slips {
        slip.push_str(separator);
    }
    slips
}
