//! A bisection in words.

use tfconform_base::terminal::{BAD, DIM, GOOD, NOTABLE, printable};

use super::{
    Conclusion,
    bisection::{Bisection, Candidates, Trial},
    entries::known_bugs,
    search::PassOrFail,
};
use crate::flips::{self, Seen};

/// The line for a trial that has just ended.
pub fn progress(name: &str, trial: &Trial) -> String {
    let (style, more) = match &trial.seen {
        Seen::Pass => (GOOD, String::new()),
        Seen::Fail(kind) => (BAD, format!(" at {kind}")),
        Seen::Skip => (DIM, format!(", {}", trial.text.replace('\n', "\n      "))),
    };
    format!("  {name:<7} {style}{}{style:#}{}", trial.seen, printable(&more))
}

/// The answer, in paragraphs.
pub fn describe(bisection: &Bisection, found: &Conclusion) -> String {
    let (candidates, known, noun) = (&bisection.candidates, found.known(), bisection.candidates.noun());
    if found.unstable {
        return format!(
            "{BAD}unstable{BAD:#}: the scenario ended otherwise when it was run again, so no {noun} can be named.\n\
             `tfconform run --repeat 10` shows how it varies. If it does not, bisect with --fresh-provider."
        );
    }
    let mut paragraphs: Vec<String> = found.flips().into_iter().map(|pair| flip(candidates, found, pair)).collect();
    if paragraphs.is_empty() {
        let verb = if known.contains(&Some(PassOrFail::Fail(()))) { "fails" } else { "passes" };
        let judged = flips::judged(&known).len();
        paragraphs.push(format!("{NOTABLE}no flip{NOTABLE:#}: it {verb} on all {judged} {noun}s that can be judged"));
    }
    paragraphs.extend(flips::flips(&found.kinds()).into_iter().filter_map(|pair| change(candidates, found, pair)));
    paragraphs.extend(known_bugs(bisection, &found.kinds()).map(|entries| {
        let advice = match candidates {
            Candidates::Releases(_) => "For the scenario",
            Candidates::Commits { .. } => "For the scenario, once `version` names the releases that have the bug",
        };
        format!("{advice}:\n\n{}", printable(&entries))
    }));

    let mut account = format!("{} runs over {} {noun}s.", found.runs, known.len());
    if let Some(skipped) = names(candidates, found.skipped()) {
        account += &format!(" Skipped: {skipped}.");
    }
    if let unrun @ 1.. = known.iter().filter(|answer| answer.is_none()).count() {
        account += &format!(" Not run: {unrun}; --all runs every one.");
    }
    paragraphs.push(account);
    paragraphs.join("\n\n")
}

fn flip(candidates: &Candidates, found: &Conclusion, (before, after): (usize, usize)) -> String {
    let (old, new) = (candidates.name(before), candidates.name(after));
    let (style, word) = if found.trial(after).seen == Seen::Pass { (GOOD, "fixed") } else { (BAD, "broken") };
    let mut lines = vec![format!("{style}{word}: {old} → {new}{style:#}")];
    if let Some(skipped) = names(candidates, before + 1..after) {
        lines.push(format!("The change may as well be in what could not be judged between them: {skipped}."));
    }
    if let Candidates::Commits { commits, .. } = candidates {
        let commit = &commits[after];
        lines.push(format!("{} {}", commit.id, printable(&commit.subject)));
        if let [_, branch, ..] = commit.parents.as_slice() {
            lines.push(format!("It is a merge. To search its branch, bisect from where that forked to {branch}."));
        }
    }
    let diff = similar::TextDiff::from_lines(&found.trial(before).text, &found.trial(after).text);
    let diff = diff.unified_diff().header(&old, &new).to_string();
    lines.push(String::new());
    lines.extend(printable(&diff).lines().map(|line| format!("    {line}")));
    lines.join("\n")
}

fn change(candidates: &Candidates, found: &Conclusion, (before, after): (usize, usize)) -> Option<String> {
    let [Seen::Fail(was), Seen::Fail(now)] = [before, after].map(|position| &found.trial(position).seen) else {
        return None;
    };
    let (old, new) = (candidates.name(before), candidates.name(after));
    let kinds = printable(&format!("  {old} fails at {was}\n  {new} fails at {now}"));
    Some(format!("{NOTABLE}The failure changes its kind between {old} and {new}:{NOTABLE:#}\n{kinds}"))
}

fn names(candidates: &Candidates, positions: impl Iterator<Item = usize>) -> Option<String> {
    let names: Vec<String> = positions.map(|position| candidates.name(position)).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
