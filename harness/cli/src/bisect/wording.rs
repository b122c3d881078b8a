//! A bisection in words.

use tfconform_base::terminal::{BAD, DIM, GOOD, NOTABLE, printable};

use super::{
    Conclusion,
    bisection::{Bisection, Candidates, Trial},
    entries::{FailureKind, known_bugs},
    search::{self, PassOrFail},
};
use crate::flips;

/// The line for a trial that has just ended.
pub fn progress(name: &str, trial: &Trial) -> String {
    let (style, more) = match trial {
        Trial::Passed { .. } => (GOOD, String::new()),
        Trial::Failed { failure, .. } => (BAD, format!(" at {}", FailureKind::of(failure))),
        Trial::Skipped { reason } => (DIM, format!(", {}", reason.replace('\n', "\n      "))),
    };
    format!("  {name:<7} {style}{}{style:#}{}", search::word(trial.pass_or_fail()), printable(&more))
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
    let skipped = (0..known.len()).filter(|&position| known[position] == Some(PassOrFail::Skip));
    if let Some(skipped) = names(candidates, skipped) {
        account += &format!(" Skipped: {skipped}.");
    }
    if let unrun @ 1.. = known.iter().filter(|answer| answer.is_none()).count() {
        account += &format!(" Not run: {unrun}; --all runs every one.");
    }
    paragraphs.push(account);
    paragraphs.join("\n\n")
}

fn flip(candidates: &Candidates, found: &Conclusion, (before, after): (usize, usize)) -> String {
    let trial = |position: usize| found.trials[position].as_ref().expect("the sides of a flip have been run");
    let (old, new) = (candidates.name(before), candidates.name(after));
    let (style, word) =
        if trial(after).pass_or_fail() == PassOrFail::Fail(()) { (BAD, "broken") } else { (GOOD, "fixed") };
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
    let diff = similar::TextDiff::from_lines(trial(before).transcript(), trial(after).transcript());
    let diff = diff.unified_diff().header(&old, &new).to_string();
    lines.push(String::new());
    lines.extend(printable(&diff).lines().map(|line| format!("    {line}")));
    lines.join("\n")
}

fn change(candidates: &Candidates, found: &Conclusion, (before, after): (usize, usize)) -> Option<String> {
    let kind = |position: usize| found.trials[position].as_ref()?.failure().map(FailureKind::of);
    let (was, now, old, new) = (kind(before)?, kind(after)?, candidates.name(before), candidates.name(after));
    let kinds = printable(&format!("  {old} fails at {was}\n  {new} fails at {now}"));
    Some(format!("{NOTABLE}The failure changes its kind between {old} and {new}:{NOTABLE:#}\n{kinds}"))
}

fn names(candidates: &Candidates, positions: impl Iterator<Item = usize>) -> Option<String> {
    let names: Vec<String> = positions.map(|position| candidates.name(position)).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
