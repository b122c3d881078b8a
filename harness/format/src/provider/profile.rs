//! A profile: all that the harness knows about one provider, as data.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use indexmap::IndexMap;
use minijinja::context;
use serde::Deserialize;
use serde_json::json;
use tfconform_base::{
    Context, Error, Result,
    version::{Range, Version},
};

use super::{
    object_rules::{ObjectRules, ResourceRules, ValueRules},
    template::render,
};
use crate::{
    hcl,
    module::{Rules, Runnable},
    object::ObjectRef,
    scenario::{FieldManager, OneOrMany},
    yaml,
};

const BUILT_IN: [&str; 8] = [
    include_str!("../../../assets/profiles/kubernetes.yaml"),
    include_str!("../../../assets/profiles/kubectl.yaml"),
    include_str!("../../../assets/profiles/helm.yaml"),
    include_str!("../../../assets/profiles/gavinbunney-kubectl.yaml"),
    include_str!("../../../assets/profiles/random.yaml"),
    include_str!("../../../assets/profiles/tls.yaml"),
    include_str!("../../../assets/profiles/null.yaml"),
    include_str!("../../../assets/profiles/time.yaml"),
];

#[serde_with::apply(Vec => #[serde(default)], IndexMap => #[serde(default)], bool => #[serde(default)])]
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub source: String,
    /// Its conda-forge package, if it has one.
    pub package: Option<String>,
    pub pinned: Version,
    /// Variables that point it at a cluster.
    environment: IndexMap<String, String>,
    /// Parts of the provider block's body, which may use `var.kubeconfig`.
    config: Vec<Config>,
    /// Without this, it runs `hcl` scenarios only.
    pub manifest: Option<ManifestResource>,
    /// What is particular to some resource types.
    pub resources: IndexMap<String, ResourceRules>,
    /// Which of the objects that it makes are meant to stay or to differ.
    #[serde(default)]
    pub objects: ObjectRules,
    #[serde(default)]
    pub values: ValueRules,
    /// When an apply is to wait for its objects.
    pub waits: Vec<super::waits::Wait>,
    /// The provider block's body under `--attach`, where the harness cannot set the provider's environment.
    pub attach: Option<String>,
    /// Whether it uses neither the paths nor the descriptions of the cluster's OpenAPI v2 document.
    pub reads_only_openapi_types: bool,
    /// Whether it touches nothing outside the state, as hashicorp/random.
    pub helper: bool,
    /// How a module that uses it is made safe.
    #[serde(default)]
    pub modules: Rules,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    version: Option<OneOrMany<Range>>,
    hcl: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ManifestResource {
    pub resource: String,
    /// The manager that it applies as, unless told otherwise.
    pub field_manager: String,
    import_id: String,
    body: String,
}

impl Profile {
    fn parse(text: &str, path: &Path) -> Result<Self> {
        let typed = yaml::document(text).and_then(|mut document| {
            document.keep_text(&["config", "version"]);
            document.keep_text(&["environment", "*"]);
            document.deserialize::<Self>(document.to_json()?)
        });
        let profile = typed.map_err(|problem| problem.in_file(path))?;
        let is_name = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let of_manifest = profile.manifest.as_ref().map(|manifest| manifest.resource.as_str());
        let names = profile.source.split('/').chain(profile.package.as_deref()).chain(of_manifest);
        if let Some(bad) = names.chain(profile.environment.keys().map(String::as_str)).find(|name| !is_name(name)) {
            return Err(Error::Usage(format!(
                "{}: \"{bad}\" is not a name; use letters, digits, -, _ and .",
                path.display()
            )));
        }
        // A template's mistakes show now, and not in the middle of a run.
        let trial = profile.environment(path).and_then(|_| {
            profile.manifest.iter().try_for_each(|resource| {
                resource.block("a", "{}", Some(&FieldManager { name: None, force: true }), None)?;
                resource.import_id(&ObjectRef::of(&json!({"metadata": {"namespace": "a"}}))).map(drop)
            })
        });
        let trial = trial.and_then(|()| profile.resources.values().try_for_each(ResourceRules::try_out));
        trial.usage(path.display()).map(|()| profile)
    }

    /// The name by which a configuration knows the provider.
    pub fn local_name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or(&self.source)
    }

    /// What a safe copy needs to know of one release.
    pub fn runnable(&self, version: Version) -> Runnable {
        let (source, rules) = (self.source.clone(), self.modules.clone());
        Runnable { source, version, is_helper: self.helper, rules, config: String::new() }
    }

    pub fn is(&self, source: &str) -> bool {
        same_source(&self.source, source)
    }

    pub fn environment(&self, kubeconfig: &Path) -> Result<Vec<(String, String)>> {
        let variable = |(name, value): (&String, &String)| {
            Ok((name.clone(), render(value, context! {kubeconfig => kubeconfig.display().to_string()})?))
        };
        self.environment.iter().map(variable).collect()
    }

    pub(super) fn config(&self, version: &Version) -> impl Iterator<Item = &str> {
        let applies = move |config: &&Config| config.version.as_ref().is_none_or(|ranges| ranges.includes(version));
        self.config.iter().filter(applies).map(|config| config.hcl.as_str())
    }
}

impl ManifestResource {
    pub fn import_id(&self, object: &ObjectRef) -> Result<String> {
        let ObjectRef { api_version, kind, name, namespace } = object.clone();
        render(
            &self.import_id,
            context! {apiVersion => api_version, kind, name, namespace => namespace.unwrap_or_default()},
        )
    }

    /// The resource for a manifest. That is an HCL expression already, like every variable of the template.
    pub fn block(
        &self,
        label: &str,
        manifest: &str,
        manager: Option<&FieldManager>,
        computed_fields: Option<&[String]>,
    ) -> Result<String> {
        let name =
            manager.map(|manager| hcl::expression(&manager.name.as_deref().unwrap_or(&self.field_manager).into()));
        let force = manager.is_some_and(|manager| manager.force).to_string();
        let computed_fields = computed_fields.map(|fields| hcl::expression(&fields.into())).unwrap_or_default();
        let variables = context! {manifest, field_manager => name.unwrap_or_default(), force, computed_fields};
        let body = render(&self.body, variables)?.trim().replace('\n', "\n  ");
        Ok(format!("resource \"{}\" \"{label}\" {{\n  {body}\n}}\n", self.resource))
    }
}

/// Sources ignore case, and each engine has a default registry of its own.
pub fn same_source(left: &str, right: &str) -> bool {
    let bare = |source: &str| {
        source.to_lowercase().replace("registry.terraform.io/", "").replace("registry.opentofu.org/", "")
    };
    bare(left) == bare(right)
}

/// The built-in profiles, and the user's, which win.
#[derive(Debug, Clone)]
pub struct Profiles {
    all: Vec<Arc<Profile>>,
}

impl Profiles {
    pub fn load(files: &[PathBuf]) -> Result<Self> {
        let named = files.iter().rev().map(|path| Profile::parse(&yaml::read(path)?, path));
        let built_in = BUILT_IN.iter().map(|text| Profile::parse(text, Path::new("built-in profile")));
        Ok(Self { all: named.chain(built_in).map(|profile| profile.map(Arc::new)).collect::<Result<_>>()? })
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Profile>> {
        self.all.iter()
    }

    pub fn get(&self, source: &str) -> Result<Arc<Profile>> {
        self.all.iter().find(|profile| profile.is(source)).cloned().ok_or_else(|| {
            let known: Vec<&str> =
                self.all().filter(|profile| !profile.helper).map(|profile| profile.source.as_str()).collect();
            Error::Usage(format!(
                "no profile for the provider \"{source}\"; there are {}, and --profile FILE adds one",
                known.join(", ")
            ))
        })
    }

    /// The profile that a binary's name, such as `terraform-provider-helm_v3.1.2`, points to.
    pub fn for_binary(&self, path: &Path) -> Option<Arc<Profile>> {
        let name = path.file_name()?.to_str()?.strip_prefix("terraform-provider-")?.split('_').next()?;
        self.all.iter().find(|profile| profile.local_name() == name).cloned()
    }
}
