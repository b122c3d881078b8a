//! From the user's files to the objects that cases are made of.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Value, json};
use tfconform_base::{Error, Result};
use tfconform_format::{
    object::ObjectRef,
    scenario::{Crd, Scenario},
    yaml,
};

use crate::explore::{files::ScenarioFolder, request::nothing_to_explore, seeds};

/// Objects of these groups change how the server treats other requests, so one case would fail the others.
const INTERFERING: [&str; 3] =
    ["admissionregistration.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io"];

/// What ties an object to the cluster that it came from. A case runs in a namespace of its own, where no owner exists
/// and no controller would clear a finalizer.
const TIES: [&str; 3] = ["namespace", "ownerReferences", "finalizers"];

#[derive(Debug, Clone)]
pub struct Manifest {
    pub file: PathBuf,
    pub object: Value,
}

impl Manifest {
    /// The file and the object, for a message.
    pub fn label(&self) -> String {
        format!("{}: {}", self.file.display(), ObjectRef::of(&self.object))
    }
}

#[derive(Debug, Default)]
pub struct Input {
    pub manifests: Vec<Manifest>,
    pub crds: Vec<Crd>,
    /// Each object that cannot be explored, with the reason.
    pub left_out: Vec<String>,
}

impl Input {
    /// A CRD among the manifests counts as one given with `--crd`.
    pub fn read(manifests: &[PathBuf], crds: &[PathBuf]) -> Result<Self> {
        let mut input = Self::default();
        for file in crds {
            Crd::read(file)?.into_iter().try_for_each(|crd| input.add_crd(crd.object, file))?;
        }
        for file in manifests {
            yaml::objects(file)?.into_iter().try_for_each(|object| input.add(object, file))?;
        }
        if input.manifests.is_empty() && !(manifests.is_empty() && crds.is_empty()) {
            return Err(nothing_to_explore(&input.left_out));
        }
        Ok(input)
    }

    fn add(&mut self, mut object: Value, file: &Path) -> Result<()> {
        let named = ObjectRef::of(&object);
        if named.name.is_empty() {
            return Err(Error::Usage(format!(
                "{}: a {} has no metadata.name; give it one",
                file.display(),
                named.kind
            )));
        }
        if named.kind == Crd::KIND {
            return self.add_crd(object, file);
        }
        detach(&mut object);
        let manifest = Manifest { file: file.to_owned(), object };
        if INTERFERING.contains(&named.group()) {
            self.left_out.push(format!("{} would change how the server treats the other cases", manifest.label()));
        } else if self.manifests.iter().all(|other| other.object != manifest.object) {
            self.manifests.push(manifest);
        }
        Ok(())
    }

    fn add_crd(&mut self, object: Value, file: &Path) -> Result<()> {
        let crd = Crd::new(object);
        match self.crds.iter().find(|other| other.name == crd.name) {
            None => self.crds.push(crd),
            Some(other) if other.object["spec"] == crd.object["spec"] => {}
            Some(_) => {
                let (file, name) = (file.display(), crd.name);
                return Err(Error::Usage(format!("{file}: the CRD {name} is given twice, and differs; leave one out")));
            }
        }
        Ok(())
    }

    /// The CRD that defines an object's kind, at whatever version.
    pub fn crd_of(&self, object: &Value) -> Option<&Crd> {
        let named = ObjectRef::of(object);
        let defines = |spec: &Value| spec["group"] == named.group() && spec["names"]["kind"] == *named.kind;
        self.crds.iter().find(|crd| defines(&crd.object["spec"]))
    }
}

/// A scenario that is never run. Its lease has all the CRDs served.
pub fn groundwork(input: &Input, drafts: &ScenarioFolder) -> Result<Arc<Scenario>> {
    let crds = input.manifests.iter().filter_map(|manifest| input.crd_of(&manifest.object));
    let crds = crds.map(|crd| drafts.add_crd(crd)).collect::<Result<BTreeSet<_>>>()?;
    drafts.load(&json!({"description": "Serves the CRDs.", "crds": crds, "steps": ["plan"]})).map(Arc::new)
}

/// Takes out what only one object of a cluster can have, and the values of a Secret, which a finding would hold.
fn detach(object: &mut Value) {
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, _| !TIES.contains(&key.as_str()));
    }
    let is = |kind: &str| object["apiVersion"] == "v1" && object["kind"] == kind;
    if is("Secret") {
        ["data", "stringData"].into_iter().for_each(|key| object.get_mut(key).into_iter().for_each(seeds::disguise));
    } else if is("Service")
        && let Some(spec) = object["spec"].as_object_mut()
    {
        spec.retain(|key, value| {
            !["clusterIP", "clusterIPs", "healthCheckNodePort"].contains(&key.as_str()) || value == "None"
        });
        let ports = spec.get_mut("ports").and_then(Value::as_array_mut).into_iter().flatten();
        ports.filter_map(Value::as_object_mut).for_each(|port| drop(port.shift_remove("nodePort")));
    }
}
