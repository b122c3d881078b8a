//! The GitHub workflows. The reusable one's shell steps run here unchanged. File copies stand in for its actions, and a
//! folder for github.com.

use std::{collections::HashMap, fs, path::PathBuf, process::Command};

use regex::{Captures, Regex};
use serde_json::Value;

use crate::support::{BINARY, CONFIG_MAP, Finished, Project, REPOSITORY};

const WORKFLOW: &str = ".github/workflows/conformance.yml";
const RELEASE_WORKFLOW: &str = ".github/workflows/release.yml";
const COMMIT: &str = "fromJSON(toJSON(job)).workflow_sha";
const ARCHIVE: &str = "tfconform-x86_64-unknown-linux-musl";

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
        let mut context: HashMap<_, _> =
            defaults.chain(given).map(|(name, value)| (format!("inputs.{name}"), value)).collect();
        context.insert("fromJSON(toJSON(job)).workflow_repository".into(), "owner/tfconform".into());
        context.insert(COMMIT.into(), "0".repeat(40));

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
                    .env("GITHUB_SERVER_URL", format!("file://{}", self.project.path("github").display()))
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
fn actionlint_accepts_both_workflows_and_the_lines_in_the_docs() {
    let project = Project::new();
    let docs = repository_file("docs/ci.md");
    let caller = docs.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    // Called by path, its inputs are checked too.
    let caller = caller.replace(&format!("OWNER/tfconform/{WORKFLOW}@REF"), &format!("./{WORKFLOW}"));
    assert!(caller.contains("uses: ./"));
    let secret = docs.lines().find(|line| line.starts_with("    secrets: ")).unwrap();
    project.write(".github/workflows/caller.yml", format!("{caller}{secret}\n"));
    for workflow in [WORKFLOW, RELEASE_WORKFLOW] {
        project.write(workflow, repository_file(workflow));
    }
    fs::create_dir(project.path(".git")).unwrap();
    let actionlint = project.package("actionlint@1.7.12").join("bin/actionlint");
    Finished::of(Command::new(actionlint).arg("-verbose").current_dir(project.path(".")))
        .exits(0)
        .says("0 errors in 3 files");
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

#[test]
fn it_takes_the_binary_of_a_released_commit_and_builds_any_other() {
    let mut call = Call::new(&[("build", "touch terraform-provider")]);
    call.project.write("repository/go.mod", "");
    call.project
        .script("bin/cargo", r#"for root; do :; done; mkdir -p "$root/bin"; echo built > "$root/bin/tfconform""#);
    call.project.write("github/owner/tfconform/tfconform", "released\n");
    let history = format!(
        "git() {{ command git -c user.name=test -c user.email=test@example.invalid \"$@\"; }}
        git init --quiet
        release() {{
            git commit --quiet --allow-empty --message $1 && git tag $2 $1 && git rev-parse HEAD
            folder=releases/download/$1
            mkdir -p $folder && tar -czf $folder/{ARCHIVE}.tar.gz tfconform
            (cd $folder && sha256sum {ARCHIVE}.tar.gz > {ARCHIVE}.sha256)
        }}
        release v1 && release v2 --message=annotated
        release v3 && rm $folder/*.tar.gz
        release v4 && echo damage >> $folder/{ARCHIVE}.tar.gz
        git commit --quiet --allow-empty --message untagged && git rev-parse HEAD"
    );
    let commits = Finished::of(
        Command::new("bash").args(["-ec", &history]).current_dir(call.project.path("github/owner/tfconform")),
    );
    let commits: Vec<&str> = commits.exits(0).stdout.lines().collect();
    let expected = [Some("released\n"), Some("released\n"), Some("built\n"), None, Some("built\n")];
    assert_eq!(commits.len(), expected.len());
    for (commit, expected) in commits.into_iter().zip(expected) {
        call.context.insert(COMMIT.into(), commit.into());
        let finished = call.job("build", commit);
        match expected {
            Some(program) => assert_eq!(call.project.read(&format!("{commit}/temp/programs/tfconform")), program),
            None => drop(finished.exits(1).says("did NOT match")),
        }
    }
}

#[test]
fn all_agree_on_the_names_of_the_archives() {
    let release: Value = serde_yaml::from_str(&repository_file(RELEASE_WORKFLOW)).unwrap();
    let job = &release["jobs"]["archive"];
    let pack = job["steps"].as_array().unwrap().iter().find(|step| step["with"]["archive"].is_string()).unwrap();
    let name = |target: &str| text(&pack["with"]["archive"]).replace("$bin", "tfconform").replace("$target", target);
    let targets = job["strategy"]["matrix"]["include"].as_array().unwrap().iter().map(|entry| text(&entry["target"]));
    let names: Vec<String> = targets.map(|target| name(&target)).collect();
    assert!(names.contains(&ARCHIVE.to_owned()));
    assert_eq!(job["env"]["ARCHIVE"], name("${{ matrix.target }}"));
    let binstall = repository_file("Cargo.toml").replace("{ name }", "tfconform");
    assert!(binstall.contains(&format!("/{}.tar.gz", name("{ target }"))));
    let docs = repository_file("docs/install.md");
    assert_eq!(names.iter().find(|name| !docs.contains(&format!("{name}.tar.gz"))), None);
}
