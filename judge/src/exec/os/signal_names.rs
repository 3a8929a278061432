//! Signals as a contestant would name them.

pub fn signal_in_words(signal: i32) -> String {
    let words = match signal {
        libc::SIGSEGV => "segmentation fault",
        libc::SIGABRT => "aborted",
        libc::SIGFPE => "arithmetic error, such as division by zero",
        libc::SIGBUS => "bus error",
        libc::SIGILL | libc::SIGTRAP => "illegal instruction or trap",
        libc::SIGPIPE => "wrote to a closed pipe",
        _ => "killed by a signal",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("{words} ({name})"),
        None => format!("{words} ({signal})"),
    }
}
