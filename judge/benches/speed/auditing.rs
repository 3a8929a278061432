//! How many mutants an audit gets through.

use std::time::Instant;

use crate::measure::run;
use crate::workspace::{JUDGE, Workspace};

const SHAPE: &str = "n = int(1, 1e5), gap = int(0, 1e8)
repeat(n) { start = int(0, 1e8), length = int(1, 1e8), pay = int(1, 1e9) }";

/// The cache starts without a precompiled header, so making that counts too.
pub fn mutants_a_minute(workspace: &Workspace) {
    workspace.write("solutions/jobs/jobs.cpp", include_str!("programs/jobs.cpp"));
    let settings = format!("reference = 'solutions/jobs/jobs.cpp'\ninput = '''{SHAPE}'''");
    workspace.write("judge.toml", format!("[problems.jobs]\n{settings}"));
    for seed in 1..=20 {
        let mut generate = workspace.command(JUDGE, &format!("gen jobs --seed {seed}"));
        let input = generate.output().expect("the judge runs").stdout;
        workspace.write(&format!("cases/jobs/{seed}.in"), input);
    }
    run(&mut workspace.judge("solutions/jobs/jobs.cpp"));

    let started = Instant::now();
    let audit = workspace.judge("audit jobs -j 2 --json -").output();
    let seconds = started.elapsed().as_secs_f64();
    let report: serde_json::Value =
        serde_json::from_slice(&audit.expect("the judge runs").stdout).expect("it reports");
    let solution = &report["solutions"][0];
    let mutants = solution["mutants_run"].as_f64().expect("it counts them");
    let listed = |key: &str| solution[key].as_array().map_or(0, Vec::len);
    println!("an audit of 50 lines of C++ on 20 small cases, -j 2");
    println!(
        "  {mutants} mutants in {seconds:.0} s, {:.0} a minute; {} gaps, {} other survivors",
        60.0 * mutants / seconds,
        listed("gaps"),
        listed("survivors")
    );
}
