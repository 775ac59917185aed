//! `hivemask preview`.

use comfy_table::presets;

use super::hive::{Connection, Rows, Session, TableName};
use super::output::print;
use crate::failure::Result;

pub const ROWS: u32 = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The table, as database.table
    table: TableName,
    /// How many rows to show
    #[arg(long, default_value_t = ROWS, value_parser = clap::value_parser!(u32).range(..=10_000))]
    limit: u32,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: &Args) -> Result<()> {
    let mut rows = first_rows(&mut Session::open(&args.connection)?, &args.table, args.limit)?;
    let prefix = format!("{}.", args.table.table);
    for label in &mut rows.columns {
        *label = label.strip_prefix(&prefix).unwrap_or(label).to_owned();
    }
    print(grid(&rows))
}

pub fn first_rows(session: &mut Session, table: &TableName, limit: u32) -> Result<Rows> {
    session.prefer("hive.mapred.mode", "nonstrict")?;
    session.query(&format!("SELECT * FROM {} LIMIT {limit}", table.sql()))
}

/// Spells control characters out, so that no text can steer a terminal or turn what follows round.
pub fn shown(text: &str) -> String {
    let is_turn = |letter| matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let spelt = |letter: char| match letter.is_control() || is_turn(letter) {
        true => letter.escape_default().to_string(),
        false => letter.to_string(),
    };
    text.chars().map(spelt).collect()
}

/// Rows in aligned columns.
pub fn grid(rows: &Rows) -> String {
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::ASCII_FULL_CONDENSED);
    table.set_header(rows.columns.iter().map(|label| shown(label)));
    for row in &rows.rows {
        table.add_row(row.iter().map(|value| shown(value.as_deref().unwrap_or("NULL"))));
    }
    table.to_string()
}
