//! The `softview` binary's commands, run as a user would run them.

#![cfg(feature = "cli")]

mod batches;
mod data;
mod pictures;
mod reports;
mod safety;
mod shell;
mod usage;
