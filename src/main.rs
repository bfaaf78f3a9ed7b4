//! The `softview` command.

fn main() {}
