//! Drives the real binary on real programs. Every program that misbehaves also ends by itself.

mod cache;
mod cases;
mod comparing;
mod config;
mod confinement;
mod docs;
mod html;
mod jury;
mod languages;
mod layouts;
mod leftovers;
mod limits;
mod listen;
mod packages;
mod prove;
mod puzzles;
mod reports;
mod shards;
mod snapshots;
mod stored;
mod stress;
mod support;
mod trouble;
mod workflow;
