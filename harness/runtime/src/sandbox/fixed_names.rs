//! The names in a program that are not made from the run's own namespace, and so could clash with another run's.

use std::collections::{BTreeMap, BTreeSet};

use tfconform_format::{hcl::FixedName, object::ObjectRef, program::Program, scenario::namespace};

#[derive(Debug, Clone, Default)]
pub struct FixedNames {
    /// Names of CRDs, of namespaces and of cluster-scoped objects. Runs that want the same definition of a CRD share
    /// it, by its digest. `None` is a name that the run must have to itself.
    pub names: BTreeMap<String, Option<String>>,
    /// The namespaces that the program's objects live in, and that it does not make itself.
    pub namespaces: Vec<String>,
    /// Whether it may use any name, as a module may. Its run then has the cluster to itself.
    pub is_open: bool,
}

impl FixedNames {
    pub fn of(program: &Program) -> Self {
        let mut names: BTreeMap<_, _> =
            program.crds.iter().map(|crd| (crd.name.clone(), Some(crd.digest.clone()))).collect();
        names.extend(program.later_crds().map(|crd| (crd.name.clone(), None)));

        let of_object = |object: ObjectRef, is_made: bool| match object.namespace.clone() {
            namespace if program.scopes.is_namespaced(&object) => namespace.map(FixedName::InNamespace),
            _ if is_made && object.kind == "Namespace" => Some(FixedName::Namespace(object.name)),
            _ => Some(FixedName::Object(object.name)),
        };
        let made = program.objects().filter_map(|object| of_object(ObjectRef::of(object), true));
        let touched = program.targets().filter_map(|object| of_object(object.clone(), false));
        let (mut used, mut own) = (BTreeSet::new(), BTreeSet::new());
        for fixed in program.sources().flat_map(|source| source.outline.fixed_names()).chain(made).chain(touched) {
            let (FixedName::InNamespace(name) | FixedName::Namespace(name) | FixedName::Object(name)) = &fixed;
            if namespace::pieces(name).len() > 1 {
                continue;
            }
            names.insert(name.clone(), None);
            match fixed {
                FixedName::InNamespace(name) => drop(used.insert(name)),
                FixedName::Namespace(name) => drop(own.insert(name)),
                FixedName::Object(_) => {}
            }
        }
        Self { names, namespaces: used.difference(&own).cloned().collect(), is_open: program.has_module() }
    }
}
