//! The kinds of archive that teachers and students make.

use std::io::{Cursor, Write};

use sevenz_rust2::{ArchiveEntry, ArchiveWriter};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{assert_refused, cases_of, warnings, with_echo};
use crate::judging::downloads::zipped;
use crate::judging::{assert_verdicts, reports};
use crate::support::Folder;

const CAT: &[u8] = b"#!/bin/sh\ncat\n";

/// A content that starts with `-> ` makes a link.
fn seven_zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for (name, content) in files {
        let mut entry = ArchiveEntry::new_file(name);
        let target = content.strip_prefix(b"-> ");
        if target.is_some() {
            entry.has_windows_attributes = true;
            entry.windows_attributes = (0o120_777 << 16) | 0x8000;
        }
        archive
            .push_archive_entry(entry, Some(target.unwrap_or(content)))
            .unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_7z_is_taken_wherever_a_zip_is() {
    let folder = with_echo("", &["1\n"]);
    let upload = seven_zipped(&[("work/main.sh", CAT)]);
    let class = seven_zipped(&[
        ("Ana Conceição_1_assignsubmission_file/main.sh", CAT),
        ("Bia Reis_2_assignsubmission_file/work.7z", &upload),
    ]);
    let package = seven_zipped(&[
        ("p/problem.yaml", b""),
        ("p/data/secret/1.in", b"3\n"),
        ("p/data/secret/1.ans", b"-> 1.in"),
    ]);
    folder.write("class.7z", class).write("p.7z", package);
    let run = folder.run("judge echo class.7z --format json");
    assert_verdicts(&reports(&run), &["accepted", "accepted"]);
    assert!(run.stdout.contains("Ana Conceição"), "{run:?}");
    warnings(&folder, "new spec --from p.7z");
    assert_eq!(cases_of(&folder, "spec"), [["3\n", "3\n"]]);
}

/// A 7z whose header is these bytes, with right checksums.
fn with_header(header: &[u8]) -> Vec<u8> {
    let checksum = |bytes: &[u8]| {
        let mut sum = flate2::Crc::new();
        sum.update(bytes);
        sum.sum().to_le_bytes()
    };
    let place = [
        &[0; 8][..],
        &(header.len() as u64).to_le_bytes(),
        &checksum(header),
    ]
    .concat();
    [
        &b"7z\xbc\xaf\x27\x1c\0\x04"[..],
        &checksum(&place),
        &place,
        header,
    ]
    .concat()
}

#[test]
fn a_bad_7z_costs_only_its_owner() {
    let whole = seven_zipped(&[("main.sh", CAT)]);
    let mut deep = whole.clone();
    for _ in 0..5 {
        deep = seven_zipped(&[("inner.7z", &deep)]);
    }
    let uploads = [
        (
            seven_zipped(&[("../main.sh", CAT)]),
            "leads out of its folder",
        ),
        (
            seven_zipped(&[("main.sh", b"-> ../../answers")]),
            "a link out of its folder",
        ),
        (deep, "past the limit"),
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        // It claims to hold 2^40 files.
        (with_header(b"\x01\x05\xff\0\0\0\0\0\x01\0\0"), "damaged"),
    ];
    for (upload, words) in uploads {
        let folder = with_echo("", &["1\n"]);
        folder
            .write("class/ana/main.sh", CAT)
            .write("class/bia/work.7z", upload);
        let run = folder.run("judge echo class --format csv");
        let rows: Vec<&str> = run.stdout.lines().collect();
        assert!(
            rows[1].contains("accepted")
                && rows[2].contains("not-judged")
                && rows[2].contains(words),
            "{run:?}"
        );
    }
}

#[test]
fn a_zips_names_may_be_in_cp850() {
    let folder = with_echo("", &["1\n"]);
    let mut zip = zipped(&[
        ("Jo#o Ara%jo_1_assignsubmission_file/main.sh", CAT),
        ("Bia_2_assignsubmission_file/main.sh", CAT),
    ]);
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"Jo#o Ara%jo") {
            zip[at..at + 11].copy_from_slice(b"Jo\xc6o Ara\xa3jo");
        }
    }
    folder.write("class.zip", zip);
    assert!(
        folder
            .run("judge echo class.zip --format json")
            .success()
            .contains("João Araújo")
    );
}

#[test]
fn a_zips_members_may_be_in_bzip2_or_lzma() {
    let folder = Folder::new();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, method) in [
        ("1.in", CompressionMethod::Bzip2),
        ("1.out", CompressionMethod::Xz),
    ] {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_method(method),
        )
        .unwrap();
        zip.write_all(b"3\n").unwrap();
    }
    let mut zip = zip.finish().unwrap().into_inner();
    folder.write("pairs.zip", &zip);
    warnings(&folder, "new spec --from pairs.zip");
    assert_eq!(cases_of(&folder, "spec"), [["3\n", "3\n"]]);

    // Python's zipfile wrote this one, since our own writer has no LZMA.
    folder.write(
        "lzma.zip",
        include_bytes!("../../fixtures/archives/lzma.zip"),
    );
    warnings(&folder, "new lzma --from lzma.zip");
    assert_eq!(cases_of(&folder, "lzma"), [["3\n", "6\n"]]);

    zip[45] ^= 0xff;
    folder.write("pairs.zip", zip);
    assert_refused(
        &folder,
        "new other --from pairs.zip",
        "`1.in`, which is damaged",
    );
}

/// py7zr wrote this archive. It lists each folder between the files of one solid block.
#[test]
fn a_7z_with_folders_between_its_files_is_read_whole() {
    let folder = with_echo("", &["1\n"]);
    folder.write("class.7z", include_bytes!("folders_between_files.7z"));
    let run = folder.run("judge echo class.7z --format json");
    assert_verdicts(&reports(&run), &["accepted"; 5]);
}
