//! `--newest-safe`: the newest release of a provider for which the answer is "Safe".

use tfconform_base::{Result, version::Range};
use tfconform_format::module::{Survey, bare_source};
use tfconform_judge::judge::rehearsal::{Answer, NewestSafe, RiskKind};
use tfconform_runtime::{
    runner::Runner,
    session::{Build, ProviderChoice},
};

use super::{Question, conduct};

/// One for each provider that moves, while the others stay as they are now. A bug comes and goes, so no release can be
/// skipped. `survey` is of the new side, and `known` is the answer to the question itself.
pub async fn find(
    question: &Question,
    known: Answer,
    survey: &Survey,
    runner: &Runner,
    announce: &dyn Fn(&str),
) -> Result<Vec<NewestSafe>> {
    let (mut found, movers) = (Vec::new(), question.providers.iter().filter(|pair| pair.moves()).count());
    for (position, pair) in question.providers.iter().enumerate().filter(|(_, pair)| pair.moves()) {
        let (Build::Release(from), profile) = (&pair.old.build, &pair.new.profile) else { continue };
        // A pull request that pins the release would be changed to pin another.
        let binding = survey.constraints.iter().filter(|it| it.program == bare_source(&profile.source));
        let binding: Vec<_> = binding.filter(|it| !(it.is_in_root && question.base.is_some())).collect();
        let mut releases = runner.binaries.releases(profile, &Range::any(), &question.engines.new).await?;
        releases
            .retain(|release| release > from && release.pre.is_empty() && binding.iter().all(|it| it.allows(release)));

        let mut newest = None;
        for release in releases.into_iter().rev() {
            let mut other = question.clone();
            other.providers.iter_mut().for_each(|pair| pair.new = pair.old.clone());
            other.providers[position].new = ProviderChoice::release(profile.clone(), release.clone());
            let is_asked = movers == 1 && pair.new.build == Build::Release(release.clone());
            let is_safe = if is_asked {
                known == Answer::Safe
            } else {
                announce(&format!("try {} {release}", profile.source));
                other.providers.swap(0, position);
                let answer = conduct(&other, "newest-safe", runner).await?;
                let is_only_pinned =
                    !answer.risks.is_empty() && answer.risks.iter().all(|risk| risk.kind == RiskKind::RuledOut);
                let is_clear = answer.review.is_empty() && answer.untested.is_empty() && answer.obstacles.is_empty();
                answer.answer == Answer::Safe || (question.base.is_some() && is_only_pinned && is_clear)
            };
            if is_safe {
                newest = Some(release.to_string());
                break;
            }
        }
        found.push(NewestSafe { provider: profile.source.clone(), release: newest });
    }
    Ok(found)
}
