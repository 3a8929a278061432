//! What is wrong with a package, or beyond the judge, is named with its place.

use super::*;

fn assert_refused(old: &str, new: &str, cause: &str) {
    let package = Polygon::full(&["group='a' points='1'"]);
    package
        .replace(old, new)
        .judge("pack")
        .exits(2)
        .says("problem.xml: line ")
        .says(cause);
}

#[test]
fn rules_that_are_not_implemented_are_refused_by_name() {
    let grader =
        "<resources><file path='files/g.cpp'><assets><asset name='solution'/></assets></file>";
    for (old, new, cause) in [
        ("<judging", "<judging run-count='2'", "`run-count=\"2\"`"),
        ("<resources>", grader, "this is a grader"),
        (
            "<validators>",
            "<scorer><source/></scorer><validators>",
            "<scorer>",
        ),
        ("\"testlib\"", "'ejudge'", "`ejudge`"),
        (
            "<groups>",
            "<groups><group name='a' points-policy='best'/>",
            "`best`",
        ),
        (
            "<groups>",
            "<groups><group name='a' points='2' points-policy='complete-group'/>",
            "worth 2 points, but its tests are worth 1",
        ),
    ] {
        assert_refused(old, new, cause);
    }
}

#[test]
fn faults_in_the_descriptor_are_placed() {
    let deep = "<a>".repeat(100);
    for (old, new, cause) in [
        ("</tests>", "</test>", "`</tests>`"),
        ("</problem>", "", "<problem> is never closed"),
        ("<names>", &deep, "the limit of 64"),
        ("<problem", "<!DOCTYPE p><problem", "DOCTYPE"),
        (">2000<", ">2s<", "<time-limit> must be a whole number"),
        (
            "<tests>",
            "<test-count>2</test-count><tests>",
            "says 2, but <tests> lists 1",
        ),
        ("points='1'", "points='NaN'", "`points` must be a number"),
        ("%02d<", "%s<", "`%02d`"),
        ("</tests>", "<test/></tests>", "the input `02` is missing"),
        (
            "</tests>",
            "<test cmd='gone 1'/></tests>",
            "no <executable> is named `gone`",
        ),
        (
            "files/check.sh",
            "files/gone.sh",
            "`files/gone.sh` is missing",
        ),
    ] {
        assert_refused(old, new, cause);
    }
    let package = Polygon::full(&[""]);
    package.add("names", &" ".repeat(1 << 20));
    package
        .judge("pack")
        .exits(2)
        .says("problem.xml: the file is larger than the limit of 1 MiB");
}

#[test]
fn no_path_leads_out_of_the_package() {
    for (old, new) in [
        ("files/check.sh", "../check.sh"),
        ("files/check.sh", "/bin/true"),
        ("solutions/main.sh", "solutions\\..\\..\\main.sh"),
        ("tests/%02d.a", "../%02d.a"),
        ("<resources>", "<resources><file path='../x.h'/>"),
    ] {
        assert_refused(old, new, "leads out of the package");
    }
    let package = Polygon::full(&[""]);
    package.folder.write("outside", "1\n");
    package
        .folder
        .shell("ln -sf ../../outside pack/tests/01")
        .exits(0);
    package
        .judge("pack")
        .exits(2)
        .says("`tests/01` leads out of the package, by a link");
}

#[test]
fn a_descriptor_may_be_saved_as_windows_does() {
    let package = Polygon::full(&[""]);
    package.add(
        "judging",
        "<testset name='pretests'><tests><test/></tests></testset>",
    );
    let text = package
        .folder
        .read("pack/problem.xml")
        .replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{text}");
    let bytes: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    package.folder.write("pack/problem.xml", bytes);
    package
        .judge("pack")
        .exits(0)
        .says("is judged, and not `pretests`");
}
