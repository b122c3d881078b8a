//! A scenario's configuration as the files that an engine reads.

use indexmap::IndexMap;

use super::{Profile, profile::ManifestResource};
use crate::{
    error::{Error, Result},
    hcl,
    object::ObjectRef,
    scenario::{
        Configuration, Import, Scenario,
        namespace::{self, Scopes},
    },
    version::Version,
};

#[derive(Debug, Clone, PartialEq)]
pub struct ImportBlock {
    pub address: String,
    pub id: String,
}

/// How one run of one scenario is put to one provider.
#[derive(Clone, Copy)]
pub struct Rendering<'a> {
    pub scenario: &'a Scenario,
    pub profile: &'a Profile,
    pub scopes: &'a Scopes,
    pub namespace: &'a str,
}

impl Rendering<'_> {
    fn resource(&self) -> Result<&ManifestResource> {
        let missing = || Error::Usage(format!("{} cannot render manifests", self.profile.source));
        self.profile.manifest.as_ref().ok_or_else(missing)
    }

    /// The address of a RESOURCE: a manifest's name, or an address already.
    pub fn address(&self, resource: &str) -> String {
        match &self.profile.manifest {
            Some(manifest) if !resource.contains('.') => format!("{}.{resource}", manifest.resource),
            _ => namespace::fill(resource, self.namespace),
        }
    }

    pub fn import(&self, import: &Import, configuration: &Configuration) -> Result<ImportBlock> {
        let id = match (&import.id, configuration.manifests.get(&import.resource)) {
            (Some(id), _) => id.clone(),
            (None, Some(manifest)) => self.resource()?.import_id(&ObjectRef::of(&self.scopes.place(manifest)))?,
            (None, None) => return Err(Error::Usage(format!("the import of {} needs an `id`", import.resource))),
        };
        Ok(ImportBlock { address: self.address(&import.resource), id: namespace::fill(&id, self.namespace) })
    }

    /// Each file's path and text, for this release of the provider.
    pub fn files(
        &self,
        configuration: &Configuration,
        imports: &[ImportBlock],
        version: &Version,
    ) -> Result<IndexMap<String, String>> {
        let mut main = Vec::new();
        for (name, manifest) in &configuration.manifests {
            let resource = self.resource()?;
            let body = resource.body(&self.scopes.place(manifest), self.scenario.field_manager.as_ref())?;
            main.push(format!(
                "resource \"{}\" \"{name}\" {{\n  {}\n}}\n",
                resource.resource,
                body.trim().replace('\n', "\n  ")
            ));
        }
        main.extend(configuration.hcl.iter().map(|hcl| format!("{}\n", hcl.trim_end())));
        main.extend(
            imports
                .iter()
                .map(|import| format!("import {{\n  to = {}\n  id = {}\n}}\n", import.address, hcl::text(&import.id))),
        );

        let mut files = IndexMap::from([
            ("tfconform.tf".to_owned(), self.preamble(version)),
            ("main.tf".to_owned(), main.join("\n")),
        ]);
        for (path, text) in &configuration.files {
            // Terraform text reads the variable for itself.
            let text = if path.ends_with(".tf") { text.clone() } else { namespace::fill(text, self.namespace) };
            files.insert(namespace::fill(path, self.namespace), text);
        }
        Ok(files)
    }

    fn preamble(&self, version: &Version) -> String {
        let (name, source) = (self.profile.local_name(), hcl::text(&self.profile.source));
        let parts = self.profile.config(version).chain(self.scenario.provider_config.as_deref());
        let body: String = parts.map(|part| format!("{}\n", part.trim_end())).collect();
        let variables =
            ["namespace", "kubeconfig"].map(|name| format!("variable \"{name}\" {{\n  type = string\n}}\n\n")).concat();
        format!(
            "terraform {{\n  required_providers {{\n    {name} = {{ source = {source} }}\n  }}\n}}\n\n{variables}provider \"{name}\" {{\n{body}}}\n"
        )
    }
}
