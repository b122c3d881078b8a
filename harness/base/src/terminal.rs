//! Writing to the terminal: plain when piped or under `NO_COLOR`, around progress bars, and without a panic when
//! the reader has gone.

use std::{fmt::Display, io::Write, sync::LazyLock, time::Duration};

use anstyle::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A line of results, on standard output.
pub fn say(line: impl Display) {
    BARS.suspend(|| drop(writeln!(anstream::stdout(), "{line}")));
}

/// A line about the work itself, on standard error.
pub fn remark(line: impl Display) {
    BARS.suspend(|| drop(writeln!(anstream::stderr(), "{line}")));
}

pub fn error(error: impl Display) {
    remark(format_args!("{BAD}error{BAD:#}: {}", printable(&error.to_string())));
}

/// Someone else's text, with the control characters that could steer a terminal spelled out.
pub fn printable(text: &str) -> String {
    let spell =
        |c: char| if c.is_control() && c != '\n' && c != '\t' { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// A bar that counts finished runs. It shows only on a terminal, and goes when it is dropped.
pub fn progress(length: usize) -> ProgressBar {
    bar(length as u64, "{spinner} [{elapsed_precise}] {bar:24} {pos}/{len} {wide_msg}")
}

/// A bar that counts bytes.
pub fn download(length: u64) -> ProgressBar {
    bar(length, "{spinner} {bar:24} {bytes}/{total_bytes} {wide_msg}")
}

fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a valid template");
    let bar = BARS.add(ProgressBar::new(length).with_style(style));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}
