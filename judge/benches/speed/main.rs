//! `cargo bench -p judge [-- NAME...]`: the judge, with every limit and confinement on, against a
//! lean loop and against its peers. `docs/performance.md` has the results.

mod auditing;
mod benchmarks;
mod drawing;
mod finding;
mod languages;
mod lean_loop;
mod measure;
mod peers;
mod refrigerator;
mod releases;
mod waiting;
mod workspace;

use workspace::Workspace;

struct Benchmark {
    name: &'static str,
    run: fn(&Workspace),
}

const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "edit",
        run: waiting::edits,
    },
    Benchmark {
        name: "warm",
        run: waiting::python_reference,
    },
    Benchmark {
        name: "watch",
        run: waiting::watching,
    },
    Benchmark {
        name: "tiny",
        run: benchmarks::tiny_cases,
    },
    Benchmark {
        name: "prove",
        run: benchmarks::prove,
    },
    Benchmark {
        name: "output",
        run: benchmarks::large_output,
    },
    Benchmark {
        name: "one",
        run: benchmarks::one_case,
    },
    Benchmark {
        name: "many",
        run: benchmarks::many_cases,
    },
    Benchmark {
        name: "draw",
        run: drawing::million_numbers,
    },
    Benchmark {
        name: "bugs",
        run: finding::planted_bugs,
    },
    Benchmark {
        name: "audit",
        run: auditing::mutants_a_minute,
    },
    Benchmark {
        name: "dev",
        run: benchmarks::dev_profile,
    },
    Benchmark {
        name: "cargo",
        run: releases::first_build_and_tests,
    },
];

fn main() {
    // Cargo passes flags of its own, such as `--bench`.
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    for benchmark in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|name| name == benchmark.name) {
            (benchmark.run)(&Workspace::new());
        }
    }
}
