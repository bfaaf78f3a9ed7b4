//! Drives the real window under Xvfb with xdotool, and judges it by screenshots.
//!
//! These tests are ignored unless asked for: `cargo test --test window -- --include-ignored`.

#![cfg(all(feature = "window", target_os = "linux"))]

#[path = "../common/mod.rs"]
mod common;
mod desktop;
mod files;
mod keys;
mod mouse;
mod tools;
