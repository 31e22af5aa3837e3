//! `new --infer`.

use ::support::cleanup::Scratch;
use gabarito::{Size, Spec};

use crate::support::{Folder, lock, session};

/// A name, three samples, another input of the format, and one that is a line or a value short.
const FORMATS: [(&str, [&str; 3], &str, &str); 14] = [
    (
        "list",
        ["3\n1 2 3\n", "2\n-5 7\n", "5\n4 4 0 9 1\n"],
        "4\n1 2 3 4\n",
        "4\n1 2 3\n",
    ),
    (
        "rows",
        ["2\n1 7\n3 9\n", "1\n8 8\n", "3\n5 1\n6 2\n7 3\n"],
        "4\n1 1\n2 2\n3 3\n4 4\n",
        "2\n1 1\n",
    ),
    (
        "tree",
        ["3\n1 2\n1 3\n", "2\n1 2\n", "4\n1 2\n2 4\n4 3\n"],
        "3\n2 1\n3 2\n",
        "3\n2 1\n",
    ),
    (
        "grid",
        ["2 3\n.#.\n##.\n", "1 4\n#..#\n", "3 2\n..\n.#\n#.\n"],
        "2 2\n##\n##\n",
        "2 2\n##\n#\n",
    ),
    (
        "matrix",
        ["2 3\n1 2 3\n4 5 6\n", "1 2\n7 8\n", "3 1\n9\n8\n7\n"],
        "2 2\n1 2\n3 4\n",
        "2 2\n1 2\n3\n",
    ),
    (
        "sentinel",
        ["7 8\n9 4\n0 0\n", "6 6\n0 0\n", "9 1\n8 2\n7 3\n0 0\n"],
        "1 1\n2 2\n3 3\n4 4\n0 0\n",
        "1 1\n",
    ),
    (
        "commands",
        [
            "3\npush 5\npop\npush 2\n",
            "2\npush 1\ntop\n",
            "4\npush 9\npush 3\npop\ntop\n",
        ],
        "1\npop\n",
        "1\npush\n",
    ),
    (
        "decimals",
        [
            "2\nAna 7.50\nBia 9.25\n",
            "1\nCaio 0.00\n",
            "3\nDu 10.00\nEva 3.10\nGil 5.55\n",
        ],
        "1\nIvo 1.25\n",
        "2\nIvo 1.25\n",
    ),
    (
        "cases",
        [
            "2\n3\n1 2 3\n2\n8 9\n",
            "1\n4\n5 5 6 7\n",
            "3\n1\n7\n2\n1 1\n3\n9 8 7\n",
        ],
        "1\n2\n1 2\n",
        "2\n2\n1 2\n",
    ),
    (
        "negative",
        ["4\n7\n-2\n", "9\n-30\n", "1\n0\n5\n-7\n"],
        "3\n-1\n",
        "3\n",
    ),
    (
        "signs",
        ["3 + 4\n", "8 * 2\n", "5 + 5\n"],
        "1 * 9\n",
        "1 *\n",
    ),
    (
        "times",
        ["09:30 17:05\n", "00:00 23:59\n", "12:15 12:16\n"],
        "01:02 03:04\n",
        "01:02\n",
    ),
    (
        "commas",
        [
            "2\nana,7\nbia,9\n",
            "1\ncaio,3\n",
            "3\ndu,1\neva,2\ngil,5\n",
        ],
        "1\nivo,4\n",
        "2\nivo,4\n",
    ),
    (
        "untidy",
        ["2 \r\n5 6\r\n", "3\n1 2 3", "4\n9 8 7 6 \n\n"],
        "2\n1 2\n",
        "3\n1 2\n",
    ),
];

#[test]
fn a_draft_takes_the_format_and_not_only_the_samples() {
    let mut drafts = String::new();
    for (name, samples, other, short) in FORMATS {
        let folder = Folder::new();
        let paths = ["a.in", "b.in", "c.in"].map(|file| folder.path(file));
        for (path, sample) in paths.iter().zip(samples) {
            std::fs::write(path, sample).unwrap();
        }
        let home = Scratch::new().unwrap();
        ::exchange::from_samples(&paths)
            .unwrap()
            .files
            .store_in(&home)
            .unwrap();
        let [grammar, manifest] = ["input.pest", "spec.toml"]
            .map(|file| std::fs::read_to_string(home.path().join(file)).unwrap());
        let (_, rules) = manifest.split_once("[rules]").unwrap();
        let draft = format!("== {name}\n{grammar}{rules}\n");
        let spec = Spec::load(home.path()).unwrap();
        let is_valid = |input: &[u8]| spec.validate(input).unwrap().is_valid();
        for input in samples.into_iter().chain([other]) {
            assert!(is_valid(input.as_bytes()), "{input:?} for {draft}");
        }
        assert!(!is_valid(short.as_bytes()), "{draft}");
        for seed in 0..20 {
            assert!(
                is_valid(&spec.generate(seed, Size::Small).unwrap()),
                "{draft}"
            );
        }
        drafts += &draft;
    }
    lock("exchange-drafts", &drafts);
}

#[test]
fn samples_that_cannot_be_drafted_from_are_named() {
    let folder = Folder::new();
    folder
        .write("latin.in", b"caf\xe9\n")
        .write("empty.in", "")
        .write("one.in", "1 2\n3\nx y z\n");
    let commands = [
        "new a --infer latin.in",
        "new b --infer missing.in",
        "new c --infer empty.in one.in",
        "validate c empty.in one.in",
        "new d --infer empty.in",
        "validate d empty.in one.in",
    ];
    lock("exchange-draft-faults", &session(&folder, &commands));
    assert!(!folder.path("a").exists() && !folder.path("b").exists());
}
