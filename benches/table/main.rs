//! Times everything that softview does, on models generated here, and prints one Markdown table.
//!
//! ```sh
//! cargo bench --bench table                        # every row but the huge ones
//! cargo bench --bench table -- load unkind         # the rows whose names hold either word
//! cargo bench --bench table -- huge                # 50 million triangles, and 20 million points
//! cargo bench --bench table -- --write scenes      # the unkind scenes, for other renderers
//! ```

mod clock;
mod command;
mod fixture;
mod formats;
mod glb;
mod huge;
mod library;
mod process;
mod row;
mod torus;
mod unkind;
mod window;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use softview::SimdLevel;

use crate::fixture::{Fixture, Size};
use crate::row::Row;

/// Times softview on generated models
#[derive(Parser)]
struct Options {
    /// Run the rows whose names hold any of these words; `huge` adds the rows that need gigabytes
    words: Vec<String>,
    /// Fill only one column
    #[arg(long, value_name = "SIZE")]
    only: Option<Size>,
    /// Save the last frame of each row that draws through the library
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Time nothing, and save the unkind scenes as GLB files, large unless --only says otherwise
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this program too, but only `cargo bench` passes this flag.
    if !std::env::args_os().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let options = Options::parse_from(std::env::args_os().filter(|argument| argument != "--bench"));
    if let Some(folder) = &options.write {
        return unkind::write(folder, options.only.unwrap_or(Size::Large));
    }

    let mut rows: Vec<Row> =
        [library::rows(), unkind::rows(), command::rows(), window::rows()].into_iter().flatten().collect();
    if options.words.iter().any(|word| word.starts_with("huge")) {
        rows.extend(huge::rows());
    }
    rows.retain(|row| options.words.is_empty() || options.words.iter().any(|word| row.name_holds(word)));
    ensure!(!rows.is_empty(), "no row's name holds any of {:?}", options.words);

    let sizes = options.only.map_or(vec![Size::Small, Size::Large], |size| vec![size]);
    let fixtures = sizes.into_iter().map(|size| Fixture::new(size, options.pictures.clone()));
    print_table(&rows, &fixtures.collect::<Result<Vec<_>>>()?)
}

/// Prints each row as soon as it is measured.
fn print_table(rows: &[Row], fixtures: &[Fixture]) -> Result<()> {
    let (threads, simd) = (rayon::current_num_threads(), SimdLevel::detect()?.name());
    println!("{threads} threads, {simd}. Shaded, with 4× MSAA, unless a row says otherwise.\n");
    let headings: String = fixtures.iter().map(|fixture| format!(" {} |", fixture.size)).collect();
    println!("| Case |{headings}\n|---|{}", "--:|".repeat(fixtures.len()));

    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or_default();
    for row in rows {
        let mut line = format!("| {:width$} |", row.name);
        for fixture in fixtures {
            let cell = row.measure(fixture).with_context(|| format!("{} ({})", row.name, fixture.size))?;
            line += &format!(" {:>10} |", cell.to_string());
        }
        println!("{line}");
    }
    Ok(())
}
