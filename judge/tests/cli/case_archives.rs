//! `--cases X.zip`

use std::fs;
use std::io::{Cursor, Write};

use rustix::process::Signal;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::case_layouts::{case_names, with_echo};
use crate::support::*;

/// Where the fields of an entry lie in the archive's directory.
const FLAGS: usize = 8;
const METHOD: usize = 10;
const CHECKSUM: usize = 16;
const SIZE: usize = 24;
const NAME: usize = 46;

/// A text that starts with `->` makes a link.
pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (name, text) in files {
        if let Some(target) = text.strip_prefix("->") {
            writer.add_symlink(*name, target, options).unwrap();
        } else {
            writer.start_file(*name, options).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// An archive with one field of its last entry changed.
fn altered(field: usize, value: &[u8]) -> Vec<u8> {
    let mut bytes = zip(&[("1.in", "12345"), ("2.in", "12345")]);
    let entry = bytes
        .windows(4)
        .rposition(|mark| mark == b"PK\x01\x02")
        .unwrap();
    bytes[entry + field..][..value.len()].copy_from_slice(value);
    bytes
}

#[track_caller]
fn assert_nothing_left(folder: &Folder) {
    assert_eq!(fs::read_dir(folder.outside("temp")).unwrap().count(), 0);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn an_archive_is_read_as_it_was_downloaded() {
    let folder = with_echo();
    let files = [
        ("top/2.out", "->1.out"),
        ("top/1.in", "1\r\n"),
        ("top/1.out", "1"),
        ("top/2.in", "1"),
        ("top\\größe\\I.1", "3"),
        ("top\\größe\\O.1", "3"),
        ("__MACOSX/top/._1.in", "junk"),
        ("README.md", ""),
    ];
    folder.write("T.ZIP", zip(&files));
    assert_eq!(case_names(&folder, "a --cases T.ZIP"), "1 2 größe/I.1");
    assert_nothing_left(&folder);
    folder
        .shell("for k in 1 2; do judge a --cases T.ZIP --shard $k/2 --json $k.json; done; judge merge 1.json 2.json")
        .exits(0)
        .says("3/3");
}

#[test]
fn messages_name_the_archive() {
    let folder = with_echo();
    let files = [
        ("d/1.in", "1"),
        ("d/1.out", "2"),
        ("d/2.in", ""),
        ("d/x.png", ""),
    ];
    folder
        .write("t.zip", zip(&files))
        .judge("a --cases t.zip --all")
        .exits(2)
        .says("error: t.zip/d/2.in: this input has no answer")
        .says("warning: t.zip/d/x.png")
        .says("judge run a --cases t.zip")
        .omits("judge-tmp");
    folder
        .write("t.zip", zip(&[]))
        .judge("a --cases t.zip")
        .exits(2)
        .says("t.zip: `a` has no cases");
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    let deep = "d/".repeat(33) + "1.in";
    let archives = [
        (zip(&[("../1.in", "")]), "leads out of the archive"),
        (zip(&[("d\\..\\..\\1.in", "")]), "leads out of the archive"),
        (altered(NAME, b"/"), "leads out of the archive"),
        (zip(&[("1.in", "->../../project/a")]), "leads to no file"),
        (zip(&[("d", "->.."), ("d/1.in", "")]), "leads to no file"),
        (zip(&[(&deep, "")]), "limit of 32 folders"),
        (zip(&[("d/1.in", ""), ("d\\1.in", "")]), "the same name"),
        (altered(NAME, b"1"), "the same name"),
        (altered(SIZE, &[0, 0, 0, 0xf0]), "limit of 2048 MiB"),
        (altered(SIZE, &[1]), "\"2.in\" cannot be unpacked"),
        (altered(CHECKSUM, &[0; 4]), "\"2.in\" cannot be unpacked"),
        (altered(FLAGS, &[1]), "needs a password"),
        (altered(METHOD, &[12]), "another method"),
        (b"<html>Please log in".to_vec(), "cannot be read as a zip"),
    ];
    let folder = with_echo();
    for (bytes, cause) in archives {
        folder
            .write("t.zip", bytes)
            .judge("a --cases t.zip")
            .exits(2)
            .says("error: t.zip: ")
            .says(cause);
        assert_nothing_left(&folder);
    }
}

#[test]
fn neither_the_archive_nor_its_copy_can_be_read_or_replaced() {
    needs!("Landlock", "gcc");
    let folder = Folder::new();
    let archive = zip(&[("1.in", ""), ("1.out", "42")]);
    folder.write("t.zip", &archive);
    fs::hard_link(folder.path("t.zip"), folder.path("linked")).unwrap();
    let temp = folder.outside("temp");
    folder
        .script("archive", "cat \"${0%/*}/t.zip\" > /dev/null && echo 42")
        .script("link", "cat \"${0%/*}/linked\" > /dev/null && echo 42")
        .script("copy", &format!("cat {}/*/1.out", temp.display()))
        .c(
            "embeds.c",
            r#"__asm__(".data\n.incbin \"t.zip\"\n.text");"#,
            "puts(\"42\")",
        );
    let line = "archive link copy embeds.c --cases t.zip --library ..";
    folder.judge(&format!("{line} --sandbox off")).exits(0);
    let report = folder.report(&format!("{line} --sandbox require"), 1);
    for (name, verdict) in [
        ("archive", "RE"),
        ("link", "RE"),
        ("copy", "RE"),
        ("embeds.c", "CE"),
    ] {
        assert_eq!(solution(&report, name)["verdict"], verdict);
    }
    folder
        .judge("copy --cases t.zip --json t.zip")
        .exits(2)
        .says("a report would replace");
    assert_eq!(fs::read(folder.path("t.zip")).unwrap(), archive);
}

#[test]
fn a_watched_archive_is_read_again_and_ctrl_c_leaves_nothing() {
    let folder = with_echo();
    folder.write("t.zip", zip(&[("1.in", "1"), ("1.out", "1")]));
    let mut live = folder.start("a --cases t.zip --watch");
    live.until("PASSED");
    folder.write("t.zip", zip(&[("1.in", "1"), ("1.out", "22")]));
    live.until("FAILED");
    assert_eq!(live.signal(Signal::INT), Some(130));
    assert_nothing_left(&folder);
}
