//! `judge listen`: takes problems from the Competitive Companion browser extension.

mod http;

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde::Deserialize;

use super::console::Console;
use super::lock::ProjectLock;
use super::scaffold::{create_problem, template, toml_string};
use super::{Context, INTERRUPTED, failed};
use crate::model::{Fault, Result};
use crate::project::{Project, relative};
use crate::report::terminal::one_line;
use crate::schedule::lock;
use crate::text::count;

/// Each may hold a body of 64 MiB.
const CONNECTIONS: usize = 4;
const MAX_ID: usize = 48;
const MAX_TEXT: usize = 500;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Post {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<Channel>,
    output: Option<Channel>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
struct Channel {
    r#type: String,
}

struct Desk {
    console: Console,
    language: Option<String>,
}

pub fn listen(context: &Context, port: u16, language: Option<&str>) -> Result<u8> {
    template(&Project::open()?, language)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Fault::new(format!(
            "cannot listen on port {port}: {error}; choose another with --port"
        ))
    })?;
    context.console.print(&format!(
        "listening on {} for Competitive Companion; Ctrl-C ends it\n",
        listener.local_addr()?
    ));
    // One problem is written at a time, though a slow sender holds up nobody else.
    let desk = Arc::new(Mutex::new(Desk {
        console: context.console.clone(),
        language: language.map(String::from),
    }));
    for _ in 0..CONNECTIONS {
        let (listener, desk) = (listener.try_clone()?, desk.clone());
        thread::Builder::new().spawn(move || {
            listener
                .incoming()
                .flatten()
                .for_each(|connection| serve(connection, &desk))
        })?;
    }
    while !context.cancel.is_requested() {
        thread::sleep(Duration::from_millis(50));
    }
    // Keeps the lock until the process ends, so that no problem is left half written.
    std::mem::forget(lock(&desk));
    Ok(INTERRUPTED)
}

fn serve(mut connection: TcpStream, desk: &Mutex<Desk>) {
    let post = http::read_post(&mut connection).and_then(|body| {
        serde_json::from_slice::<Post>(&body)
            .map_err(|error| (400, format!("the body is not a problem: {error}")))
    });
    let desk = lock(desk);
    let status =
        match post.and_then(|post| desk.file(post).map_err(|fault| (500, fault.to_string()))) {
            Ok(news) => {
                desk.console.print(&format!("{}\n", one_line(&news)));
                200
            }
            Err((status, cause)) => {
                desk.console.faults(&mut failed(Fault::new(format!(
                    "a post was refused: {cause}"
                ))));
                status
            }
        };
    drop(desk);
    http::answer(connection, status);
}

impl Desk {
    /// Returns what became of the post.
    fn file(&self, post: Post) -> Result<String> {
        let _lock = ProjectLock::acquire()?;
        let project = Project::open()?;
        let [title, url] =
            [&post.name, &post.url].map(|text| text.chars().take(MAX_TEXT).collect::<String>());
        let stem = id_for(&title);
        let mut id = stem.clone();
        for number in 2.. {
            if project
                .problem(&id)
                .is_ok_and(|known| known.title == title && known.url == url)
            {
                return Ok(format!("{id} is here already, and is left as it is"));
            } else if !project.ids.contains(&id)
                && project
                    .root
                    .join("solutions")
                    .join(&id)
                    .symlink_metadata()
                    .is_err()
            {
                break;
            }
            id = format!("{stem}-{number}");
        }

        let mut settings = format!(
            "title = {}\nurl = {}\n",
            toml_string(&title),
            toml_string(&url)
        );
        if let Some(ms) = post
            .time_limit
            .filter(|ms| (1.0..=86_400_000.0).contains(ms))
        {
            settings += &format!("time_limit = \"{}s\"\n", ms / 1000.0);
        }
        if let Some(megabytes) = post
            .memory_limit
            .filter(|megabytes| (1.0..=1_048_576.0).contains(megabytes))
        {
            settings += &format!("memory_limit = \"{megabytes}MiB\"\n");
        }
        // The samples of an interactive problem are transcripts, not cases.
        let tests = if post.interactive {
            Vec::new()
        } else {
            post.tests
        };
        let total = count(tests.len() as u64, "case");
        let files = (1..).zip(tests).flat_map(|(number, test)| {
            [
                (format!("sample-{number}.out"), test.output),
                (format!("sample-{number}.in"), test.input),
            ]
        });
        let solution = create_problem(
            &project,
            &id,
            &settings,
            &template(&project, self.language.as_deref())?,
            files.collect(),
        )?;

        let uses_files = [post.input, post.output]
            .iter()
            .flatten()
            .any(|channel| !channel.r#type.starts_with("std"));
        let caveat = match (post.interactive, uses_files) {
            (true, _) => "; it is interactive, so give it an `interactor` and cases",
            (_, true) => {
                "; the site uses files, but here it reads standard input and writes standard output"
            }
            _ => "",
        };
        Ok(format!(
            "added {id} with {total}: write {}{caveat}",
            relative(&solution, &project.root)
        ))
    }
}

/// Letters and digits only, so that no title can lead anywhere.
fn id_for(title: &str) -> String {
    let lower = title.to_lowercase();
    let words: Vec<&str> = lower
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let id: String = words.join("-").chars().take(MAX_ID).collect();
    if id.is_empty() {
        "problem".into()
    } else {
        id.trim_end_matches('-').into()
    }
}
