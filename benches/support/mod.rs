//! What the native benchmarks share: measuring a job, printing a table of results, and making data.
//!
//! `cargo bench --bench NAME [FILTER]` runs one of them.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod cost;
pub mod data;

/// Whether a case called `name` passes the filter on the command line.
pub fn is_wanted(name: &str) -> bool {
    std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).all(|word| name.contains(&word))
}

/// Starts a Markdown table.
pub fn print_header(titles: &[&str]) {
    let header = titles.join(" | ");
    println!("\n| {header} |\n|{}", " --- |".repeat(header.split('|').count()));
}

pub fn print_row(cells: &[&dyn std::fmt::Display]) {
    let cells: Vec<_> = cells.iter().map(ToString::to_string).collect();
    println!("| {} |", cells.join(" | "));
}
