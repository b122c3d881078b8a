//! Public bugs that the suite shows with an `assert`. The checks must catch them with none.

use std::fs;

use rstest::rstest;
use tfconform_format::yaml;

use crate::support::{Project, REPOSITORY};

/// Each bug is a scenario of the suite, its verdict with the step and the check, and a part of the message.
#[rstest]
#[case::kubernetes_3_1("3.1.0", &[
    ("configmap/labels-beside-data", "fail 4 sends", "data.colour of configmaps/shared is absent"),
    ("secret/switch-to-write-only", "fail 3 reads", r#"data.phrase is "<secret>" in the state"#),
    ("secret/write-only-without-revision", "fail 1 sends", r#"data_wo.word sets "<secret>""#),
    ("storage/claim-without-class", "fail 1 sends", r#"spec[0].storage_class_name sets """#),
])]
#[case::kubernetes_2_15("2.15.0", &[
    ("datasource/status", "fail 1 reads", "object.status"),
    ("job/default-backoff-limit", "known-bug 1 sends", "spec.backoffLimit"),
    ("wait/state-is-fresh", "fail 1 reads", "object.metadata.annotations.ticket is absent in the state"),
])]
#[case::helm_2_9("hashicorp/helm@2.9.0", &[("helm/revision-output", "fail 3 reads", "the output revision is out of date")])]
#[case::helm_3_0("hashicorp/helm@3.0.1", &[("helm/nested-sensitive-value", "fail 1 sends", "config.login.phrase")])]
fn the_checks_alone_catch(#[case] release: &str, #[case] bugs: &[(&str, &str, &str)]) {
    let project = Project::new();
    for (id, ..) in bugs {
        let text = fs::read_to_string(format!("{REPOSITORY}/scenarios/{id}.yaml")).unwrap();
        let mut scenario = yaml::values(&text).unwrap().remove(0);
        let steps = scenario["steps"].as_array_mut().unwrap();
        steps.truncate(steps.iter().position(|step| step.get("assert").is_some()).unwrap_or(usize::MAX));
        // A bug that shows everywhere is only a note, unless the scenario names it.
        scenario["known_bugs"].as_array_mut().unwrap().retain(|bug| bug["everywhere"] == true);
        project.write(&format!("scenarios/{id}.yaml"), scenario.to_string());
    }
    let (finished, results) = project.run(&format!("--provider {release} --fresh-provider"));
    for (id, failure, part) in bugs {
        let message = results.is(id, failure)["message"].as_str().unwrap();
        assert!(message.contains(part), "{id}: {message}");
    }
    // The sensitive values, and how base64 starts them.
    for value in ["walnut-lantern", "d2FsbnV0", "pewter-orchard", "cGV3dGVy"] {
        assert!(!finished.text.contains(value) && !project.read("report.json").contains(value), "{}", finished.text);
    }
}
