//! The unsafe code that only Linux needs.

pub mod code_pages;
pub mod notify;
pub mod ptrace;
mod vfork;

pub use vfork::VforkSpawner;
