//! A package does not pass on a part of its cases.

use super::*;

const RECIPE: &str = "pack/generators/generators.yaml";

fn add_case(folder: &Folder, name: &str) {
    folder
        .write(&format!("pack/data/{name}.in"), "1")
        .write(&format!("pack/data/{name}.ans"), "1");
}

#[test]
fn samples_alone_do_not_pass_where_more_are_to_be_generated() {
    let folder = package("", &[("sample/1", "1", "1")]);
    submit(&folder, &[("accepted/a.sh", "echo 1")]);
    folder
        .judge("pack")
        .exits(0)
        .says("warning: data/secret: there are no secret cases");
    folder
        .write("pack/generators/make.sh", "")
        .judge("pack")
        .exits(2)
        .says("generators/");
    folder.write(RECIPE, "data: {secret: {data: {big: make.sh 9}}}");
    folder.judge("pack").exits(2).says("bt generate");
    add_case(&folder, "secret/big");
    folder.judge("pack").exits(0).omits("warning");
}

#[test]
fn every_file_that_the_recipe_lists_must_be_there() {
    let recipe = "
data:
  invalid_input: {data: {never: {in: x}}}
  sample:
    data:
      talk: {interaction: '<1'}
  secret:
    data:
      - '': gen 1
      - edge: {copy: manual/edge}
      - random: {generate: 'gen {seed}', count: 2}
      - random: {generate: 'gen {count}', count: -1..=-1}
      - large:
          test_group.yaml: {output_validator_args: [case_sensitive]}
          include: [edge]
          data:
            most: gen 9
";
    let folder = package(CURRENT, &[]);
    submit(&folder, &[("accepted/a.sh", "cat")]);
    let cases = [
        "1",
        "2-edge",
        "3-random-1",
        "4-random-2",
        "5-random",
        "1-large/most",
    ];
    for name in cases {
        add_case(&folder, &format!("secret/{name}"));
    }
    folder
        .write(RECIPE, recipe)
        .judge("pack")
        .exits(2)
        .says("starting in data/secret/large/");
    folder.write("pack/data/secret/1-large/test_group.yaml", "");
    folder.judge("pack").exits(0).omits("warning");
    for name in cases {
        folder.remove(&format!("pack/data/secret/{name}.in"));
        folder
            .judge("list pack")
            .exits(2)
            .says("lacks 1 file")
            .says("bt generate");
        add_case(&folder, &format!("secret/{name}"));
    }
    folder
        .write(RECIPE, "data: [")
        .judge("pack")
        .exits(0)
        .says("whether all cases are generated");
}

#[test]
fn broken_and_endless_links_are_refused() {
    for (link, cause) in [
        (". pack/data/secret/again", "again: these links make a loop"),
        (
            ". pack/submissions/accepted/again",
            "these links make a loop",
        ),
        (
            "gone pack/submissions/accepted/a.sh",
            "a.sh: this link leads nowhere",
        ),
        (
            "gone pack/data/testdata.yaml",
            "testdata.yaml: this is neither a file",
        ),
    ] {
        let folder = echo_package(CURRENT);
        folder.shell(&format!("ln -s {link}")).exits(0);
        folder.judge("list pack").exits(2).says(cause);
    }

    // Each level links twice to the next, so there are 2^25 ways to the last.
    let levels = "for n in $(seq 25); do
        mkdir -p pack/maze/$n pack/maze/$((n + 1))
        ln -s ../$((n + 1)) pack/maze/$n/a; ln -s ../$((n + 1)) pack/maze/$n/b
    done";
    for (link, limit) in [
        ("data/secret/maze", "limit of 256"),
        ("data/secret/1.files", "limit of 10000"),
        ("submissions/accepted/maze", "limit of 10000"),
    ] {
        let folder = echo_package(CURRENT);
        folder
            .shell(&format!("{levels}; ln -s ../../maze/1 pack/{link}"))
            .exits(0);
        folder.judge("list pack").exits(2).says(limit);
    }
}
