//! A rehearsal for the terminal, for a pull request and for programs.

use tfconform_base::terminal::{BAD, BOLD, GOOD, NOTABLE, printable};
use tfconform_judge::judge::rehearsal::{Answer, Rehearsal};

use super::outline::{Item, Outline, Weight};
use crate::report::{fenced, inline};

pub fn terminal(rehearsal: &Rehearsal) -> String {
    let Outline { answer, summary, sections } = Outline::of(rehearsal);
    let style = match rehearsal.answer {
        Answer::Safe => GOOD,
        Answer::NotSafe => BAD,
        Answer::Review | Answer::BadInput | Answer::Unknown => NOTABLE,
    };
    let mut text = format!("{style}{answer}{style:#}: {}", printable(&summary));
    for section in sections {
        text += &format!("\n\n{BOLD}{}{BOLD:#}{}", section.title, plain(&section.shortened(25, 8), "  "));
    }
    text
}

/// Each line has a line break before it.
fn plain(items: &[Item], margin: &str) -> String {
    let indented = |more: &str, text: &str| {
        printable(text)
            .lines()
            .map(|line| format!("\n{}", format!("{margin}{more}{line}").trim_end()))
            .collect::<String>()
    };
    items
        .iter()
        .map(|item| indented("", &item.headline) + &String::from_iter(item.details.iter().map(|it| indented("  ", it))))
        .collect()
}

/// One screen: the answer, and what explains it. The background is folded.
pub fn markdown(rehearsal: &Rehearsal) -> String {
    let Outline { answer, summary, sections } = Outline::of(rehearsal);
    let (mut page, mut background) = (format!("## {answer}: {}\n\n", inline(&summary)), String::new());
    for section in sections {
        match section.weight {
            Weight::Read => {
                page += &format!("### {}\n\n", section.title);
                for item in section.shortened(5, 3) {
                    page += &format!("**{}**\n\n{}", inline(&item.headline), fenced("text", &item.details.join("\n")));
                }
            }
            Weight::Background => {
                let text = plain(&section.shortened(10, 5), "");
                background += &format!("**{}**\n\n{}", section.title, fenced("text", text.trim_start()));
            }
            Weight::Workings => {}
        }
    }
    if !background.is_empty() {
        page += &format!("<details><summary>Notes, and what was not tested</summary>\n\n{background}</details>");
    }
    format!("{}\n", page.trim_end())
}

pub fn json(rehearsal: &Rehearsal) -> String {
    serde_json::to_string_pretty(rehearsal).expect("a rehearsal is JSON") + "\n"
}
