//! Makes up what a folder takes for granted in one cluster: namespaces, the objects that it reads or patches, and CRDs.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    convert::Infallible,
    sync::LazyLock,
    time::{Duration, Instant},
};

use regex::regex;
use serde_json::{Value, json};
use tfconform_base::{Result, json};
use tfconform_format::{object::Location, scenario::Crd};
use tfconform_judge::{
    engine::{Diagnostic, Plan},
    trace::{Exchange, MadeUpObject, Verb},
};

use crate::{
    cluster::{Api, crds},
    execute::{context::Context, present},
};

/// The least that the server accepts, by kind.
static BODIES: LazyLock<Value> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("../../../../assets/made-up.yaml")).expect("valid YAML"));
/// An error may name only the group of a kind.
const USUAL_VERSIONS: [&str; 9] =
    ["v1", "v1beta1", "v1beta2", "v1alpha1", "v1alpha2", "v1alpha3", "v2", "v2beta1", "v2beta2"];
/// How long the folder gets to create that itself.
const PATIENCE: Duration = Duration::from_secs(12);

pub struct Maker<'a> {
    context: &'a Context<'a>,
    /// For a Secret or a ConfigMap.
    keys: &'a BTreeSet<String>,
    /// The objects that a provider has tried to write, or that were tried here.
    tried: HashSet<Location>,
    wanted_namespaces: BTreeSet<String>,
    /// The CRDs that were made up, by kind, while their scope is still a guess.
    guessed: BTreeMap<String, Value>,
}

impl<'a> Maker<'a> {
    pub fn new(context: &'a Context<'a>, keys: &'a BTreeSet<String>) -> Self {
        Self { context, keys, tried: HashSet::new(), wanted_namespaces: BTreeSet::new(), guessed: BTreeMap::new() }
    }

    pub fn note(&mut self, exchanges: &[Exchange]) {
        let no_namespace = regex!(r#"^namespaces "([^"]+)" not found$"#);
        for exchange in exchanges.iter().filter(|exchange| exchange.verb != Verb::Read) {
            let lacking = exchange.refusal.as_ref().and_then(|refusal| no_namespace.captures(&refusal.message));
            self.wanted_namespaces.extend(lacking.map(|found| found[1].to_owned()));
            self.tried.insert(exchange.location.identity());
        }
    }

    /// Says whether it made anything. It takes the smallest guess first, since that may be all that is lacking.
    pub async fn make(
        &mut self,
        errors: &[Diagnostic],
        namespaces: &mut BTreeSet<String>,
        made: &mut Vec<MadeUpObject>,
    ) -> Result<bool> {
        let unread = self.context.recorder.log().borrow().exchanges.clone();
        self.note(&unread);
        let counts = (namespaces.len(), made.len());
        if present::create(self.context, present::Namespaces::Wait).await? {
            return Ok(true);
        }
        let mut has_namespace = false;
        for name in std::mem::take(&mut self.wanted_namespaces) {
            has_namespace |= self.namespace(name, namespaces).await?;
        }
        if has_namespace || present::create(self.context, present::Namespaces::Make).await? {
            return Ok(true);
        }
        self.objects(namespaces, made).await?;
        Ok(counts != (namespaces.len(), made.len()) || self.crds(errors, made).await?)
    }

    /// A provider may contradict its own plan for a kind with no schema, as it does for a map or a null. The made-up CRD
    /// then gets the fields that the plan has. Says whether one did.
    pub async fn describe_kinds(&mut self, errors: &[Diagnostic], plan: &Plan) -> Result<bool> {
        let failed = plan.changes().filter(|it| errors.iter().any(|error| error.detail.contains(&it.address)));
        let mut crds = Vec::new();
        for kind in failed.flat_map(|it| json::descendants(&it.values.after)).filter_map(|it| it["kind"].as_str()) {
            let Some(mut crd) = self.guessed.remove(kind) else { continue };
            let objects = plan.changes().flat_map(|change| json::descendants(&change.values.after));
            let spec = schema(&Vec::from_iter(objects.filter(|it| it["kind"] == kind).map(|it| &it["spec"])));
            for version in crd["spec"]["versions"].as_array_mut().into_iter().flatten() {
                version["schema"]["openAPIV3Schema"] = json!({"type": "object", "properties": {"spec": spec}});
            }
            crds.push(Crd::new(crd));
        }
        self.context.job.lease.install(&Vec::from_iter(&crds)).await?;
        Ok(!crds.is_empty())
    }

    async fn namespace(&self, name: String, namespaces: &mut BTreeSet<String>) -> Result<bool> {
        let is_absent = self.context.api().get(&Location::namespace(&name)).await?.is_none();
        // The name may be one that the server refuses. The provider's own error then says so.
        let is_made = is_absent && self.context.job.lease.owner.make_namespace(&name).await.is_ok();
        namespaces.extend(is_made.then_some(name));
        Ok(is_made)
    }

    /// Those that a data source or a patch has looked for in vain.
    async fn objects(&mut self, namespaces: &mut BTreeSet<String>, made: &mut Vec<MadeUpObject>) -> Result<()> {
        let (api, job) = (self.context.api(), self.context.job);
        let readers: Vec<&String> = job.copier.profiles.all().flat_map(|profile| &profile.modules.reads_as).collect();
        let missed = self.context.recorder.log().borrow().missed.clone();
        for (location, _) in missed.into_iter().filter(|(it, reader)| readers.contains(&reader) && !it.is_crd()) {
            if !self.tried.insert(location.identity()) || api.get(&location).await?.is_some() {
                continue;
            }
            if let Some(name) = location.namespace.clone() {
                self.namespace(name, namespaces).await?;
            }
            let Some(object) = body(api, &location, self.keys).await? else { continue };
            // Nothing is known of some kinds. The provider's own error then names the object.
            if job.lease.owner.create(&location, object, "tfconform", String::new()).await.is_ok() {
                made.push(MadeUpObject { location, schema_matters_to: None });
            }
        }
        Ok(())
    }

    async fn crds(&mut self, errors: &[Diagnostic], made: &mut Vec<MadeUpObject>) -> Result<bool> {
        // How Kubernetes' client library, and then kubectl's provider, name a kind that the server lacks.
        let no_kind = regex!(
            r#"no matches for kind "(?<kind>\w+)" in (?:version|group) "(?<api>[^"]+)"|resource \[(?<api2>[\w.-]+/\w+)/(?<kind2>\w+)\] isn't valid"#
        );
        let (job, mut crds) = (self.context.job, Vec::new());
        for error in errors {
            let text = error.to_string();
            let has_wrong_scope =
                |kind: &&String| text.contains(&format!("Kind={kind}'")) && text.contains("namespace");
            if let Some(mut crd) =
                self.guessed.keys().find(has_wrong_scope).cloned().and_then(|kind| self.guessed.remove(&kind))
            {
                crd["spec"]["scope"] = if crd["spec"]["scope"] == "Cluster" { "Namespaced" } else { "Cluster" }.into();
                let crd = Crd::new(crd);
                crds::remove(self.context.api(), &crd.name).await?;
                crds.push(crd);
            }
            for found in no_kind.captures_iter(&text) {
                let part =
                    |names: [&str; 2]| names.iter().find_map(|name| found.name(name)).map_or("", |it| it.as_str());
                let kind = part(["kind", "kind2"]);
                let Some(crd) = schemaless(kind, part(["api", "api2"])).map(Crd::new) else { continue };
                let location = Location::crd(&crd.name);
                let needs_schema =
                    |types: &[String]| error.block().get(1).is_some_and(|kind| types.iter().any(|it| it == kind));
                let profile = job.copier.profiles.all().find(|it| needs_schema(&it.modules.needs_schema));
                let matters_to = profile.map(|it| it.source.clone());
                if let Some(known) = made.iter_mut().find(|it| it.location == location) {
                    known.schema_matters_to = known.schema_matters_to.take().or(matters_to.clone());
                }
                if self.tried.insert(location.identity()) && self.context.api().get(&location).await?.is_none() {
                    made.push(MadeUpObject { location, schema_matters_to: matters_to });
                    self.guessed.insert(kind.to_owned(), crd.object.clone());
                    crds.push(crd);
                }
            }
        }
        job.lease.install(&Vec::from_iter(&crds)).await?;
        Ok(!crds.is_empty())
    }
}

/// Runs beside an apply, and never ends. A provider would wait in vain for pods that the server refuses.
pub async fn for_pods(context: &Context<'_>, made: &mut Vec<MadeUpObject>) -> Result<Infallible> {
    let mut first_seen = HashMap::new();
    loop {
        tokio::time::sleep(PATIENCE / 6).await;
        for cluster in context.clusters() {
            let (api, owner) = (cluster.api(), &cluster.job.lease.owner);
            let events = api.read("/api/v1/events?fieldSelector=reason%3DFailedCreate").await?.unwrap_or_default();
            for location in json::items(&events["items"]).iter().filter_map(lacked_by_pod) {
                let is_due = first_seen.entry(location.clone()).or_insert_with(Instant::now).elapsed() > PATIENCE;
                if is_due
                    && api.get(&location).await?.is_none()
                    && let Some(object) = body(api, &location, &BTreeSet::new()).await?
                    && owner.create(&location, object, "tfconform", String::new()).await.is_ok()
                {
                    made.push(MadeUpObject { location, schema_matters_to: None });
                }
            }
        }
    }
}

fn lacked_by_pod(event: &Value) -> Option<Location> {
    // How the server refuses a pod that names something which is not there.
    let pod_lacks = regex!(
        r#"serviceaccount "(?<serviceaccounts>[^"]+)" not found|no PriorityClass with name (?<priorityclasses>\S+) was found|RuntimeClass "(?<runtimeclasses>[^"]+)" not found"#
    );
    let found = pod_lacks.captures(event["message"].as_str()?)?;
    let accounts = format!("/api/v1/namespaces/{}", event["metadata"]["namespace"].as_str()?);
    let homes = [
        ("serviceaccounts", &*accounts),
        ("priorityclasses", "/apis/scheduling.k8s.io/v1"),
        ("runtimeclasses", "/apis/node.k8s.io/v1"),
    ];
    homes
        .into_iter()
        .find_map(|(plural, home)| Location::parse(&format!("{home}/{plural}/{}", found.name(plural)?.as_str())))
}

async fn body(api: &Api, location: &Location, keys: &BTreeSet<String>) -> Result<Option<Value>> {
    let Location { group, version, plural, name, .. } = location;
    let api_version = if group.is_empty() { version.clone() } else { format!("{group}/{version}") };
    let served = api.resources(&api_version).await?;
    let kind = served.iter().find(|it| it.name == *plural).map(|it| it.kind.as_str());
    Ok(kind.map(|kind| {
        let mut object = json::map_strings(&BODIES[kind], &|text| text.replace("NAME", name));
        json_patch::merge(&mut object, &json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}));
        if let Some(field) =
            [("Secret", "stringData"), ("ConfigMap", "data")].iter().find(|it| it.0 == kind).map(|it| it.1)
        {
            object[field] = keys.iter().map(|key| (key, "made-up-value")).collect();
        }
        object
    }))
}

/// A schema that these values fit.
fn schema(values: &[&Value]) -> Value {
    match values.iter().find(|value| !value.is_null()) {
        Some(Value::Object(_)) => {
            let keys: BTreeSet<&String> =
                values.iter().flat_map(|it| it.as_object()).flat_map(|it| it.keys()).collect();
            let field = |key: &String| schema(&Vec::from_iter(values.iter().map(|value| &value[key])));
            json!({"type": "object", "properties": Value::from_iter(keys.into_iter().map(|key| (key, field(key))))})
        }
        Some(Value::Array(_)) => {
            json!({"type": "array", "items": schema(&Vec::from_iter(values.iter().flat_map(|it| json::items(it))))})
        }
        Some(Value::Bool(_)) => json!({"type": "boolean"}),
        _ if values.iter().all(|value| !value.is_number()) => json!({"type": "string"}),
        _ if values.iter().all(|value| !value.is_string()) => json!({"type": "number"}),
        _ => json!({"x-kubernetes-int-or-string": true}),
    }
}

/// `api` is a group, with or without a version. `None` for a group that is built into Kubernetes.
fn schemaless(kind: &str, api: &str) -> Option<Value> {
    let (group, version) = api.split_once('/').map_or((api, None), |(group, version)| (group, Some(version)));
    let is_built_in =
        group.strip_suffix(".k8s.io").is_some_and(|name| !name.contains('.') || name == "rbac.authorization");
    let lower = kind.to_lowercase();
    let plural = match lower.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e'])) {
        Some(stem) => format!("{stem}ies"),
        None => format!("{lower}{}", if lower.ends_with('s') { "es" } else { "s" }),
    };
    // With nothing at all, a provider takes the types from a dry run, which it can't make while a value is unknown.
    let any = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let mut schema = json!({"openAPIV3Schema": any});
    schema["openAPIV3Schema"]["properties"] = json!({"spec": any, "status": any});
    let names = USUAL_VERSIONS.into_iter().chain(version.filter(|version| !USUAL_VERSIONS.contains(version)));
    let versions = names.map(|name| json!({"name": name, "served": true, "storage": name == "v1", "schema": schema}));
    let scope = if kind.starts_with("Cluster") || kind.ends_with("Class") { "Cluster" } else { "Namespaced" };
    (group.contains('.') && !is_built_in).then(|| {
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": Crd::KIND,
            "metadata": {"name": format!("{plural}.{group}"), "annotations": {"api-approved.kubernetes.io": "unapproved"}},
            "spec": {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": Value::from_iter(versions)},
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_made_up_schema_fits_every_object_of_its_kind() {
        let specs = [json!({"ports": [{"port": 80}], "path": null}), json!({"ports": [{"port": "web"}], "on": true})];
        let port = json!({"type": "object", "properties": {"port": {"x-kubernetes-int-or-string": true}}});
        let fields =
            json!({"on": {"type": "boolean"}, "path": {"type": "string"}, "ports": {"type": "array", "items": port}});
        assert_eq!(schema(&specs.each_ref()), json!({"type": "object", "properties": fields}));
    }
}
