//! The reusable GitHub workflow. Its shell steps run here as they stand; the actions between them are played by copies.

use std::{collections::HashMap, fs, path::PathBuf, process::Command};

use regex::{Captures, Regex};
use serde_json::Value;

use crate::support::{BINARY, CONFIG_MAP, Finished, Project, REPOSITORY};

const WORKFLOW: &str = ".github/workflows/conformance.yml";

fn repository_file(path: &str) -> String {
    fs::read_to_string(format!("{REPOSITORY}/{path}")).unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn copy(from: PathBuf, into: PathBuf) {
    fs::create_dir_all(&into).unwrap();
    Finished::of(Command::new("cp").arg("-R").arg(from).arg(into)).exits(0);
}

/// One call of the workflow, from a provider's repository in `repository/`.
struct Call {
    project: Project,
    workflow: Value,
    /// The values of `${{ … }}` expressions.
    context: HashMap<String, String>,
}

impl Call {
    fn new(inputs: &[(&str, &str)]) -> Self {
        let workflow: Value = serde_yaml::from_str(&repository_file(WORKFLOW)).unwrap();
        let defaults = workflow["on"]["workflow_call"]["inputs"].as_object().unwrap();
        let defaults = defaults.iter().map(|(name, input)| (name.as_str(), text(&input["default"])));
        let given = inputs.iter().map(|(name, value)| (*name, (*value).to_owned()));
        let context = defaults.chain(given).map(|(name, value)| (format!("inputs.{name}"), value)).collect();

        let project = Project::new();
        // The program under test stands for a second build of it, which would take minutes.
        project.script("bin/rustup", "");
        project
            .script("bin/cargo", &format!(r#"for root; do :; done; mkdir -p "$root/bin"; cp '{BINARY}' "$root/bin""#));
        Self { project, workflow, context }
    }

    fn expand(&self, value: &Value) -> String {
        let expression = Regex::new(r"\$\{\{ (.*?) \}\}").unwrap();
        expression.replace_all(&text(value), |found: &Captures| self.context[&found[1]].clone()).into_owned()
    }

    /// Runs a job in the empty folder `machine`. Returns its first failed step, or else its last.
    fn job(&mut self, name: &str, machine: &str) -> Finished {
        let path = |part: &str| self.project.path(&format!("{machine}/{part}"));
        for folder in ["work", "temp"] {
            fs::create_dir_all(path(folder)).unwrap();
        }
        self.context.insert("runner.temp".into(), path("temp").display().to_string());
        let mut last: Option<Finished> = None;
        for step in self.workflow["jobs"][name]["steps"].as_array().unwrap() {
            let has_failed = last.as_ref().is_some_and(|last| last.code != Some(0));
            if has_failed && step["if"] != "${{ !cancelled() }}" {
                continue;
            }
            let Some(script) = step["run"].as_str() else {
                self.action(step, path("work"));
                continue;
            };
            assert!(!script.contains("${{"), "an input would become code in:\n{script}");
            let variables = step["env"].as_object().into_iter().flatten();
            last = Some(Finished::of(
                Command::new("bash")
                    .args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script])
                    .current_dir(path("work").join(step["working-directory"].as_str().unwrap_or(".")))
                    .envs(variables.map(|(name, value)| (name, self.expand(value))))
                    .envs(
                        [("RUNNER_TEMP", "temp"), ("GITHUB_OUTPUT", "output"), ("GITHUB_STEP_SUMMARY", "summary")]
                            .map(|(name, part)| (name, path(part))),
                    )
                    .env("PATH", format!("{}:{}", self.project.path("bin").display(), std::env::var("PATH").unwrap())),
            ));
        }
        last.unwrap()
    }

    fn action(&self, step: &Value, work: PathBuf) {
        let input = |name: &str| step["with"].get(name).map(|value| self.expand(value));
        let place = || work.join(input("path").unwrap_or_default());
        let artifacts = self.project.path("artifacts");
        match step["uses"].as_str().unwrap().split('@').next().unwrap() {
            "actions/checkout" if step["with"]["repository"].is_null() => {
                copy(self.project.path("repository/."), place())
            }
            "actions/upload-artifact" => {
                let contents = if place().is_dir() { place().join(".") } else { place() };
                copy(contents, artifacts.join(input("name").unwrap()));
            }
            "actions/download-artifact" => {
                let wanted = input("name").or(input("pattern")).unwrap();
                for artifact in fs::read_dir(artifacts).unwrap().flatten() {
                    if artifact.file_name().to_string_lossy().starts_with(wanted.trim_end_matches('*')) {
                        copy(artifact.path().join("."), place());
                    }
                }
            }
            "actions/checkout" | "actions/cache" | "actions/setup-go" => {}
            other => panic!("the test does not know {other}"),
        }
    }
}

#[test]
fn actionlint_accepts_it_and_the_lines_in_the_docs() {
    let project = Project::new();
    let docs = repository_file("docs/ci.md");
    let caller = docs.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    // Called by path, its inputs are checked too.
    let caller = caller.replace(&format!("OWNER/tfconform/{WORKFLOW}@REF"), &format!("./{WORKFLOW}"));
    assert!(caller.contains("uses: ./"));
    project.write(".github/workflows/caller.yml", caller);
    project.write(WORKFLOW, repository_file(WORKFLOW));
    fs::create_dir(project.path(".git")).unwrap();
    let actionlint = project.package("actionlint@1.7.12").join("bin/actionlint");
    Finished::of(Command::new(actionlint).arg("-verbose").current_dir(project.path(".")))
        .exits(0)
        .says("0 errors in 2 files");
}

#[test]
fn it_builds_runs_its_shards_and_publishes_one_report() {
    let mut call = Call::new(&[
        ("build", "./build > 'the provider'"),
        ("binary", "the provider"),
        ("kubernetes", "1.34"),
        ("cluster", "local"),
        ("shards", "2"),
        ("arguments", "--tag chosen --jobs 1"),
    ]);
    call.project.script("repository/build", &format!("cat {:?}", call.project.provider("2.12.0")));
    for (id, tag, action) in [("good", "chosen", "create"), ("bad", "chosen", "delete"), ("other", "other", "create")] {
        let steps = format!("tags: [{tag}]\n{CONFIG_MAP}steps: [plan: {{expect: {action}}}]");
        call.project.write(&format!("repository/scenarios/{id}.yaml"), format!("description: A test.\n{steps}"));
    }

    call.job("build", "build").exits(0);
    assert_eq!(call.project.read("build/output"), "list=[1,2]\n");
    for (shard, code) in [("1", 1), ("2", 0)] {
        call.context.insert("matrix.shard".into(), shard.into());
        call.job("shard", shard).exits(code);
    }
    call.job("report", "report").exits(1).says("4 results: 2 pass, 2 fail");
    let summary = call.project.read("report/summary");
    assert!(summary.contains("| bad | **FAIL** | **FAIL** |\n| good | pass | pass |"), "{summary}");
    assert!(call.project.read("artifacts/tfconform-report/index.html").contains("terraform 1.15.5"));

    fs::remove_dir_all(call.project.path("artifacts/tfconform-shard-2")).unwrap();
    call.job("report", "again").exits(2).says("shard 2/2 is missing");
}

#[test]
fn a_failed_build_or_a_bad_count_stops_it() {
    let mut call = Call::new(&[("build", "touch terraform-provider; false | cat")]);
    call.project.write("repository/go.mod", "");
    call.job("build", "build").exits(1);
    assert!(!call.project.path("artifacts").exists());
    Call::new(&[("shards", "0")]).job("build", "build").exits(2).says("give a whole number from 1");
}
