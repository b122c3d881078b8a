//! Binds a program to one provider: its configurations become the files that an engine reads, and its names addresses.

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::{Error, Result, json, version::Version};

use super::{Profile, profile::ManifestResource};
use crate::{
    hcl,
    object::ObjectRef,
    program::{Configuration, Errors, Expected, Import, ImportId},
    scenario::{
        Expect, Scenario,
        namespace::{self, Scopes},
    },
};

#[derive(Debug, Clone, PartialEq)]
pub struct ImportBlock {
    pub address: String,
    pub id: String,
}

#[derive(Clone, Copy)]
pub struct Rendering<'a> {
    pub scenario: &'a Scenario,
    pub profile: &'a Profile,
    pub scopes: &'a Scopes,
    pub namespace: &'a str,
    /// Whether the user started the provider, so that only its block can name the cluster.
    pub attached: bool,
}

impl Rendering<'_> {
    /// The file with all that the harness declares itself.
    pub const PREAMBLE: &'static str = "tfconform.tf";

    fn resource(&self) -> Result<&ManifestResource> {
        let missing = || Error::Usage(format!("{} cannot render manifests", self.profile.source));
        self.profile.manifest.as_ref().ok_or_else(missing)
    }

    /// A scenario's text, with the run's namespace in it.
    pub fn text(&self, text: &str) -> String {
        namespace::fill(text, self.namespace)
    }

    pub fn value(&self, value: &Value) -> Value {
        namespace::fill_value(value, self.namespace)
    }

    /// A scenario's object as the server is to get it.
    pub fn object(&self, object: &Value) -> Value {
        self.value(&json::without_nulls(&self.scopes.place(object)))
    }

    pub fn reference(&self, object: &ObjectRef) -> ObjectRef {
        let home = self.scopes.is_namespaced(object).then_some(self.namespace);
        let namespace = object.namespace.as_deref().or(home).map(|name| self.text(name));
        ObjectRef { name: self.text(&object.name), namespace, ..object.clone() }
    }

    /// The address of a RESOURCE: a manifest's name, or an address already.
    pub fn address(&self, resource: &str) -> String {
        match &self.profile.manifest {
            Some(manifest) if !resource.contains('.') => format!("{}.{resource}", manifest.resource),
            _ => self.text(resource),
        }
    }

    /// The same expectations, with addresses in place of manifests' names.
    pub fn expected(&self, expected: &Expected) -> Expected {
        Expected {
            errors: match &expected.errors {
                Errors::Required(text) => Errors::Required(self.text(text)),
                Errors::Accepted(text) => Errors::Accepted(self.text(text)),
                other => other.clone(),
            },
            actions: expected.actions.as_ref().map(|expect| match expect {
                Expect::All(_) => expect.clone(),
                Expect::Each(each) => {
                    Expect::Each(each.iter().map(|(name, allowed)| (self.address(name), allowed.clone())).collect())
                }
            }),
            warning: expected.warning.as_deref().map(|text| self.text(text)),
            skipped_checks: expected.skipped_checks.clone(),
        }
    }

    /// `remembered` gives the id that the state last held for an address.
    pub fn import(&self, import: &Import, remembered: impl FnOnce(&str) -> Result<String>) -> Result<ImportBlock> {
        let address = self.address(&import.resource.0);
        let id = match &import.id {
            ImportId::Given(id) => self.text(id),
            ImportId::OfObject(object) => self.resource()?.import_id(&self.reference(object))?,
            ImportId::Remembered => remembered(&address)?,
        };
        Ok(ImportBlock { address, id })
    }

    /// The field manager under which the provider applies manifests.
    pub fn manifest_manager(&self) -> Option<String> {
        let named = self.scenario.field_manager.as_ref().and_then(|manager| manager.name.as_deref());
        let usual = self.profile.manifest.as_ref().map(|resource| resource.field_manager.clone());
        named.map(|name| self.text(name)).or(usual)
    }

    /// Each file's path and text, for this release of the provider.
    pub fn files(
        &self,
        configuration: &Configuration,
        imports: &[ImportBlock],
        version: &Version,
    ) -> Result<IndexMap<String, String>> {
        let (manager, computed) = (self.scenario.field_manager.as_ref(), self.scenario.computed_fields.as_deref());
        let mut main = Vec::new();
        for (name, manifest) in &configuration.manifests {
            let manifest = hcl::expression(&self.scopes.place(manifest));
            main.push(self.resource()?.block(name, &manifest, manager, computed)?);
        }
        main.extend(configuration.hcl.iter().map(|hcl| format!("{}\n", hcl.text.trim_end())));
        for import in imports {
            main.push(format!("import {{\n  to = {}\n  id = {}\n}}\n", import.address, hcl::text(&import.id)));
        }

        let mut files = IndexMap::from([
            (Self::PREAMBLE.to_owned(), self.preamble(version)),
            ("main.tf".to_owned(), main.join("\n")),
        ]);
        for (path, source) in &configuration.files {
            // Terraform text reads the variable for itself.
            let text = if path.ends_with(".tf") { source.text.clone() } else { self.text(&source.text) };
            files.insert(self.text(path), text);
        }
        Ok(files)
    }

    /// The body of a provider's block.
    fn provider_body(&self, profile: &Profile, version: &Version) -> String {
        let attach = profile.attach.as_deref().filter(|_| self.attached);
        let of_tested = attach.into_iter().chain(self.scenario.provider_config.as_deref());
        let parts = profile.config(version).chain(of_tested.filter(|_| profile.is(&self.profile.source)));
        parts.map(|part| format!("{}\n", part.trim_end())).collect()
    }

    /// The same for a block in a module, which has no `var.kubeconfig` of ours.
    pub fn module_provider_body(&self, profile: &Profile, version: &Version, kubeconfig: &std::path::Path) -> String {
        self.provider_body(profile, version).replace("var.kubeconfig", &hcl::text(&kubeconfig.to_string_lossy()))
    }

    fn preamble(&self, version: &Version) -> String {
        let (name, source) = (self.profile.local_name(), hcl::text(&self.profile.source));
        let body = self.provider_body(self.profile, version);
        let variables =
            ["namespace", "kubeconfig"].map(|name| format!("variable \"{name}\" {{\n  type = string\n}}\n\n")).concat();
        format!(
            "terraform {{\n  required_providers {{\n    {name} = {{ source = {source} }}\n  }}\n}}\n\n{variables}provider \"{name}\" {{\n{body}}}\n"
        )
    }
}
