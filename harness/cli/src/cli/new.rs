//! `tfconform new`.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use minijinja::{Environment, context};
use serde_json::{Map, Value, json};
use tfconform_base::{
    Context, Error, Exit, Result,
    output::{self, Access},
    terminal,
};
use tfconform_format::{
    object::ObjectRef,
    provider::Profiles,
    scenario::{Crd, CrdFolders, DEFAULT_PROVIDER},
    yaml,
};
use tfconform_runtime::process::quote;

const TEMPLATE: &str = include_str!("../../../assets/new.yaml.j2");

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An id, which is written to scenarios/ID.yaml, or the name of a YAML file
    #[arg(value_name = "ID|FILE", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    /// Start from these Kubernetes objects and CRDs, or from this .tf file. Repeatable
    #[arg(long, value_name = "FILE")]
    from: Vec<PathBuf>,
}

/// What the new scenario starts from.
#[derive(Default)]
struct Draft {
    manifests: Map<String, Value>,
    crds: Vec<Value>,
    hcl: String,
    provider: Option<String>,
}

pub async fn run(args: Args) -> Result<Exit> {
    let is_file = [".yaml", ".yml"].iter().any(|end| args.name.ends_with(end));
    let path = PathBuf::from(if is_file { args.name } else { format!("scenarios/{}.yaml", args.name) });
    let draft = Draft::read(&args.from)?;
    let crds = (!draft.crds.is_empty()).then(|| path.with_extension("crds.yaml"));
    if let Some(taken) = crds.iter().chain([&path]).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::Usage(format!("{} exists already; choose another name", taken.display())));
    }
    // Checked without its CRDs, so that nothing has been written if it is refused.
    crate::suite::from_text(&draft.render(None), "new", &path, &CrdFolders::new(Vec::new()))
        .usage("the files given with --from would make an invalid scenario")?;
    if let Some(crds) = &crds {
        output::create(crds, &draft.crds.iter().map(yaml::write).join("---\n"), Access::Shared)?;
    }
    // The files of --from may hold a Secret.
    let access = if args.from.is_empty() { Access::Shared } else { Access::Private };
    output::create(&path, &draft.render(crds.as_deref()), access)?;
    terminal::say(format_args!("Wrote {}. Run it with:\n  tfconform run {}", path.display(), quote(&path)));
    Ok(Exit::Clean)
}

impl Draft {
    fn read(files: &[PathBuf]) -> Result<Self> {
        let mut draft = Self::default();
        for file in files {
            if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("tf") || end.eq_ignore_ascii_case("tofu")) {
                draft.add_hcl(file)?;
            } else {
                yaml::objects(file)?.into_iter().try_for_each(|object| draft.add_object(object, file))?;
            }
        }
        if files.is_empty() {
            let settings = json!({
                "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"colour": "green"},
            });
            draft.manifests.insert("settings".into(), settings);
        } else if draft.manifests.is_empty() && draft.hcl.trim().is_empty() {
            return Err(Error::Usage("the files given with --from hold no object or resource to apply".into()));
        }
        Ok(draft)
    }

    fn add_object(&mut self, mut object: Value, file: &Path) -> Result<()> {
        if object["kind"] == Crd::KIND {
            self.crds.push(object);
            return Ok(());
        }
        // Without one, it gets the run's own.
        if let Some(metadata) = object["metadata"].as_object_mut() {
            metadata.shift_remove("namespace");
        }
        let named = ObjectRef::of(&object);
        if self.manifests.values().any(|other| ObjectRef::of(other) == named) {
            return Err(Error::Usage(format!(
                "{}: a second {named}; a scenario's objects share one namespace, so rename or remove one",
                file.display()
            )));
        }
        let kind = named.kind.to_lowercase();
        let keys = std::iter::once(kind.clone()).chain((2..=self.manifests.len() + 1).map(|n| format!("{kind}_{n}")));
        let key = keys.into_iter().find(|key| !self.manifests.contains_key(key)).expect("more keys than manifests");
        self.manifests.insert(key, object);
        Ok(())
    }

    /// Adds a file's text without the blocks that the harness writes itself.
    fn add_hcl(&mut self, file: &Path) -> Result<()> {
        let mut text = yaml::read(file)?.replace("\r\n", "\n");
        let blocks = tfconform_format::hcl::syntax::File::parse(file, text.clone(), true)?.entries;
        let profiles = Profiles::load(&[])?;
        for block in blocks.iter().rev() {
            let (kind, label) = (block.name.as_str(), block.label(0));
            match (kind, label, block.child("alias").is_some()) {
                ("terraform", ..) | ("provider", _, false) | ("variable", "namespace" | "kubeconfig", _) => {
                    text.replace_range(block.span.clone(), "");
                    let block = terminal::printable(format!("{kind} {label}").trim_end());
                    terminal::remark(format_args!("Left out the `{block}` block, which the harness writes itself."));
                }
                ("resource" | "data", ..) => {
                    let binary = format!("terraform-provider-{label}");
                    let source = profiles.for_binary(Path::new(&binary)).map(|profile| profile.source.clone());
                    self.provider = source.or(self.provider.take());
                }
                _ => {}
            }
        }
        self.hcl = format!("{}\n{}\n", self.hcl, text.trim()).trim_start().to_owned();
        Ok(())
    }

    fn render(&self, crds: Option<&Path>) -> String {
        let entry = |key: &str, value: Value| yaml::write(&json!({ key: value })).trim_end().to_owned();
        let beside = crds.and_then(Path::file_name).map(|name| format!("./{}", name.display()));
        let mut setting = (self.provider.iter().map(|source| entry("requires", json!({"provider": source}))))
            .chain(beside.map(|path| entry("crds", json!([path]))));
        let variables = context! {
            setting => setting.join("\n"),
            manifests => (!self.manifests.is_empty()).then(|| entry("manifests", self.manifests.clone().into())),
            hcl => (!self.hcl.is_empty()).then(|| entry("hcl", self.hcl.as_str().into())),
            first => self.manifests.keys().next().cloned(),
            provider => self.provider.as_deref().unwrap_or(DEFAULT_PROVIDER),
        };
        Environment::new().render_str(TEMPLATE, variables).expect("a valid template") + "\n"
    }
}
