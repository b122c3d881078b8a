//! The grid of scenario by release, for a terminal.

use anstyle::Style;
use tfconform_base::terminal::{BAD, BOLD, DIM};

use super::{
    Report,
    table::{Column, Table},
    text::one_line,
    wording,
};

/// Columns past this go into a further grid below. It is fixed so that a log reads the same everywhere.
const WIDTH: usize = 120;
const GAP: usize = 2;
/// The width of `known!`.
const WIDEST_CELL: usize = 6;

/// `None` where every scenario ran once, so that a grid would only repeat the lines above it.
pub fn grid(report: &Report) -> Option<String> {
    let table = Table::of(&report.results);
    if !table.has_comparisons {
        return None;
    }
    let margin = table.rows.iter().map(|row| one_line(&row.scenario).chars().count()).max()?;
    let mut parts = Vec::new();
    for block in &table.blocks {
        for columns in wrap(&block.columns, WIDTH.saturating_sub(margin)) {
            let labels = columns.iter().map(|column| (column.label.clone(), BOLD));
            let mut lines = vec![format!("{BOLD}{}{BOLD:#}", block.caption), draw("", margin, columns, labels)];
            for (row, cells) in table.rows_in(columns) {
                let cells = cells.iter().map(|cell| match cell.map(|position| &report.results[position]) {
                    Some(record) if wording::fails_run(record, report.strict) => {
                        (wording::cell(record, report.strict), BAD)
                    }
                    Some(record) => (wording::cell(record, report.strict), wording::style(record.verdict)),
                    None => (".".to_owned(), DIM),
                });
                lines.push(draw(&one_line(&row.scenario), margin, columns, cells));
            }
            parts.push(lines.join("\n"));
        }
    }
    parts.extend(wording::legend(report).map(|legend| format!("{DIM}{legend}{DIM:#}")));
    Some(parts.join("\n\n"))
}

fn width(column: &Column) -> usize {
    column.label.chars().count().max(WIDEST_CELL)
}

fn wrap<'c, 'a>(mut columns: &'c [Column<'a>], room: usize) -> impl Iterator<Item = &'c [Column<'a>]> {
    std::iter::from_fn(move || {
        let ends = columns.iter().scan(0, |end, column| {
            *end += GAP + width(column);
            Some(*end)
        });
        let fitting = ends.take_while(|end| *end <= room).count();
        columns.split_off(..fitting.max(1))
    })
}

fn draw(name: &str, margin: usize, columns: &[Column], cells: impl Iterator<Item = (String, Style)>) -> String {
    let mut drawn = format!("{name}{}", " ".repeat(margin - name.chars().count()));
    for (column, (text, style)) in columns.iter().zip(cells) {
        let padding = " ".repeat(width(column) - text.chars().count());
        drawn += &format!("{:GAP$}{style}{text}{style:#}{padding}", "");
    }
    drawn.trim_end().to_owned()
}
