//! A rehearsal for the terminal, for a pull request and for programs.

use tfconform_base::terminal::{BAD, BOLD, GOOD, NOTABLE, printable};

use super::{Answer, Rehearsal, outline::Outline};
use crate::report::{fenced, inline};

pub fn terminal(rehearsal: &Rehearsal) -> String {
    let Outline { answer, summary, sections } = Outline::of(rehearsal);
    let style = match rehearsal.answer {
        Answer::Safe => GOOD,
        Answer::NotSafe => BAD,
        Answer::BadInput | Answer::Unknown => NOTABLE,
    };
    let indented = |margin: &str, text: &str| {
        printable(text).lines().map(|line| format!("\n{}", format!("{margin}{line}").trim_end())).collect::<String>()
    };
    let mut text = format!("{style}{answer}{style:#}: {}", printable(&summary));
    for section in sections {
        text += &format!("\n\n{BOLD}{}{BOLD:#}", section.title);
        for item in section.items {
            text += &indented("  ", &item.headline);
            text.extend(item.details.iter().map(|detail| indented("    ", detail)));
        }
    }
    text
}

pub fn markdown(rehearsal: &Rehearsal) -> String {
    let Outline { answer, summary, sections } = Outline::of(rehearsal);
    let mut page = format!("## {answer}: {}\n\n", inline(&summary));
    for section in sections {
        page += &format!("### {}\n\n", section.title);
        for item in section.items {
            if section.is_code {
                page += &fenced("sh", &item.headline);
            } else {
                page += &format!("**{}**\n\n{}", inline(&item.headline), fenced("text", &item.details.join("\n")));
            }
        }
    }
    format!("{}\n", page.trim_end())
}

pub fn json(rehearsal: &Rehearsal) -> String {
    serde_json::to_string_pretty(rehearsal).expect("a rehearsal is JSON") + "\n"
}
