//! Made-up histories for the tests, written with one letter for each release: 1.0.0, 1.1.0 and so on.

use std::path::Path;

use tfconform_base::version::Version;
use tfconform_format::{
    provider::Profiles,
    scenario::{Check, CrdFolders, DEFAULT_PROVIDER, EngineName},
};
use tfconform_judge::judge::{Measurement, Observed};

use super::series::Series;

/// `p` passes, `f` fails as the known bug says, `o` fails otherwise, `u` is unsupported and `.` is pending.
pub fn measurement(letter: char, fresh: bool) -> Option<Measurement> {
    let fail = |error: &str| Observed::Fail { step: Some(1), check: Check::Succeeds, evidence: vec![error.into()] };
    let seen = match letter {
        'p' => Observed::Pass,
        'f' => fail("it broke"),
        'o' => fail("something else"),
        'u' => Observed::Unsupported,
        _ => return None,
    };
    let (engine_version, kubernetes) = (Version::new(1, 11, 5), Version::new(1, 34, 3));
    Some(Measurement { seen, fresh, cluster: None, crash_site: None, engine_version, kubernetes })
}

impl Series {
    /// A scenario with one known bug, which claims this range.
    pub fn made_up(claimed: &str, history: &str) -> Self {
        let text = format!(
            "description: A | b\nmanifests: {{a: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}}}\n\
             steps: [apply]\n\
             known_bugs: [{{provider: {DEFAULT_PROVIDER}, version: '{claimed}', step: 1, check: succeeds, message: broke}}]"
        );
        let release = |(minor, letter)| (Version::new(1, minor, 0), measurement(letter, false));
        let scenario = crate::suite::from_text(&text, "a", Path::new("a.yaml"), &CrdFolders::default()).unwrap();
        let provider = Profiles::load(&[]).unwrap().get(DEFAULT_PROVIDER).unwrap();
        let releases = (0..).zip(history.chars()).map(release).collect();
        Self { releases, ..Self::new(&scenario.into(), provider, EngineName::Tofu, String::new()) }
    }
}
