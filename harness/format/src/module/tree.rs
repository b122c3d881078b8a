//! A root module and every module that it calls, with each block sorted into what runs and what is foreign.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use tfconform_base::{Context, Error};

use super::{
    CopyError, Remote, Request, Runnable, address, folder::Folder, left_out::digest, remote::Installed, terragrunt,
};

/// Where a copy has the modules that are not local.
const REMOTE_FOLDER: &str = "tfconform-modules";
/// More than any real configuration has. A module that calls itself ends here.
const MOST_CALLS: usize = 10_000;
const DEEPEST_CALL: usize = 50;

pub struct Tree {
    /// By path in the copy. The root module comes first. A folder that is called twice is here once.
    pub modules: IndexMap<String, Module>,
}

pub struct Module {
    pub folder: Folder,
    /// The calls that stay, by name.
    pub calls: IndexMap<String, Call>,
    /// The addresses of the resources, data sources and calls that are taken out.
    pub foreign: BTreeSet<String>,
    /// What is in the calls that are taken out, by name, where they could be read.
    pub left_out_calls: IndexMap<String, Contents>,
}

/// A module and all that it calls.
#[derive(Default)]
pub struct Contents {
    /// The sources of the providers of its managed resources.
    pub providers: BTreeSet<String>,
    pub digest: String,
    has_foreign: bool,
    is_for_cluster: bool,
}

pub struct Call {
    /// The called module's path in the copy.
    pub target: String,
    /// The local `source` that the copy has for it.
    pub source: String,
}

/// One way in which the root module reaches a module.
pub struct Route<'a> {
    pub path: &'a str,
    pub module: &'a Module,
    /// `module.a.module.b.`
    pub prefix: String,
    /// Whether a call on the way has `count` or `for_each`, so that the module may have no instance.
    pub is_repeated: bool,
    pub source: &'a str,
}

/// What runs a resource or a data source.
pub enum Owner<'a> {
    Provider(&'a Runnable),
    Engine,
    Foreign,
}

pub fn owner<'a>(request: &Request<'a>, folder: &Folder, address: &str) -> Option<Owner<'a>> {
    let (kind, local_name) = folder.resource(address)?;
    if kind == "terraform_data" && local_name == "terraform" {
        return Some(Owner::Engine);
    }
    let reaches_outside = |provider: &Runnable| {
        provider.rules.outside.iter().any(|outside| {
            outside.kind == kind && outside.with.as_ref().is_none_or(|name| folder.argument(address, name).is_some())
        })
    };
    let provider = request.provider(&folder.source(local_name)).filter(|provider| !reaches_outside(provider));
    Some(provider.map_or(Owner::Foreign, Owner::Provider))
}

impl Tree {
    pub fn read(request: &Request<'_>) -> Result<Self, CopyError> {
        let mut reader = Reader { request, modules: IndexMap::new(), open: Vec::new() };
        let installed = Installed { base: request.inputs.folder.clone(), key: String::new() };
        reader.read("", &request.inputs.folder, "", &installed)?;
        let mut tree = Self { modules: reader.modules };
        if tree.root().folder.files.is_empty() {
            let folder = &request.inputs.folder;
            let plain = || format!("{} has no .tf file; name the folder of a root module", folder.display());
            return Err(Error::Usage(terragrunt::advice(folder).unwrap_or_else(plain)).into());
        }
        let routes = tree.routes();
        if routes.len() > MOST_CALLS {
            return Err(Error::Usage(format!(
                "{} has over {MOST_CALLS} module calls",
                request.inputs.folder.display()
            ))
            .into());
        }
        let reached: BTreeSet<String> = routes.iter().map(|route| route.path.to_owned()).collect();
        tree.modules.retain(|path, _| reached.contains(path));
        tree.modules.sort_by_cached_key(|path, _| !path.is_empty());
        Ok(tree)
    }

    pub fn root(&self) -> &Module {
        &self.modules[""]
    }

    pub fn routes(&self) -> Vec<Route<'_>> {
        let mut routes =
            vec![Route { path: "", module: self.root(), prefix: String::new(), is_repeated: false, source: "" }];
        let mut next = 0;
        while let Some(route) = routes.get(next).filter(|_| routes.len() <= MOST_CALLS) {
            let inner = route.module.calls.iter().map(|(name, call)| Route {
                path: &call.target,
                module: &self.modules[&call.target],
                prefix: format!("{}module.{name}.", route.prefix),
                is_repeated: route.is_repeated || route.module.folder.instances(&format!("module.{name}")).is_some(),
                source: &call.source,
            });
            routes.extend(inner.collect::<Vec<_>>());
            next += 1;
        }
        routes
    }
}

struct Reader<'a> {
    request: &'a Request<'a>,
    modules: IndexMap<String, Module>,
    /// The real folders of the modules that are being read.
    open: Vec<PathBuf>,
}

impl Reader<'_> {
    /// Reads the module that the copy has at `path`, and those that it calls.
    fn read(&mut self, path: &str, real: &Path, prefix: &str, installed: &Installed) -> Result<(), CopyError> {
        let folder = Folder::read(real, self.request.is_tofu)?;
        let is_foreign = |address: &&str| matches!(owner(self.request, &folder, address), Some(Owner::Foreign));
        let mut foreign: BTreeSet<String> = folder.addresses().filter(is_foreign).map(str::to_owned).collect();
        let (mut calls, mut left_out_calls) = (IndexMap::new(), IndexMap::new());
        self.open.push(canonical(real)?);
        let (stand_ins, depth) = (&self.request.inputs.stand_ins, self.open.len());
        for name in folder.named("module.") {
            let address = format!("{prefix}module.{name}");
            let call = self.call(path, &folder, name, &address, &installed.call(name));
            self.open.truncate(depth);
            // A module with a stand-in need not be readable.
            let call = if stand_ins.has(&address) { call.ok() } else { Some(call?) };
            let contents = call.as_ref().map(|call| self.contents(&call.target)).unwrap_or_default();
            // It is less work to say what a foreign module gives than what each of its resources does. A state has
            // only the resources.
            let is_wanted = stand_ins.has_inside(&address) || contents.is_for_cluster || !contents.has_foreign;
            match call.filter(|_| is_wanted && !stand_ins.has(&address)) {
                Some(call) => drop(calls.insert(name.to_owned(), call)),
                None => {
                    foreign.insert(format!("module.{name}"));
                    left_out_calls.insert(name.to_owned(), contents);
                }
            }
        }
        self.open.pop();
        self.modules.insert(path.to_owned(), Module { folder, calls, foreign, left_out_calls });
        Ok(())
    }

    fn call(
        &mut self,
        path: &str,
        folder: &Folder,
        name: &str,
        address: &str,
        installed: &Installed,
    ) -> Result<Call, CopyError> {
        let block = format!("module.{name}");
        let place = folder.place_of(&block);
        let refuse = |why: &str| CopyError::Refused(vec![(place.clone(), format!("module \"{name}\" {why}"))]);
        let text = |argument: &str| match folder.argument(&block, argument).map(|found| found.entry) {
            Some(entry) if !entry.is_literal => Err(refuse(&format!(
                "has a {argument} that is not plain text, so it can't be read and made safe; give {address} a stand-in"
            ))),
            entry => Ok(entry.and_then(|entry| entry.value.as_str()).map(str::to_owned)),
        };
        let written = text("source")?.ok_or_else(|| refuse("has no source"))?;

        let is_local = ["./", "../", ".\\", "..\\"].iter().any(|start| written.starts_with(start));
        let (target, real, installed) = if is_local {
            let relative = written.replace('\\', "/");
            (address::join(path, &relative), beside(&folder.path, &relative), installed.clone())
        } else {
            let remote =
                Remote { name: name.into(), source: written.clone(), version: text("version")?, place: place.clone() };
            let found = installed.folder(&remote).map(|dir| (installed.clone(), dir));
            let (installed, dir) = match found.or_else(|| self.request.fetched.get(&remote)) {
                Some(found) => found,
                None => return Err(CopyError::NotFetched(Box::new(remote))),
            };
            // A module may be a folder inside its package, and call the folders beside it.
            let inside = dir.strip_prefix(".terraform/modules/").and_then(|rest| rest.split_once('/'));
            let package = address::join(path, &format!("{REMOTE_FOLDER}/{name}"));
            (address::join(&package, inside.map_or("", |(_, inside)| inside)), installed.base.join(&dir), installed)
        };
        let Ok(resolved) = fs::canonicalize(&real) else {
            return Err(refuse(&format!("has the source {written}, and there is no folder {}", real.display())));
        };
        if self.open.contains(&resolved) || self.open.len() > DEEPEST_CALL {
            return Err(refuse("calls itself"));
        }
        match self.modules.get(&target) {
            None if !target.is_empty() => self.read(&target, &real, &format!("{address}."), &installed)?,
            Some(known) if canonical(&known.folder.path)? == resolved => {}
            _ => return Err(refuse("is reached through a link that gives two folders one path")),
        }
        let source = if is_local {
            address::join("", &written.replace('\\', "/"))
        } else {
            target[path.len()..].trim_start_matches('/').to_owned()
        };
        let source = if address::height(&source) == 0 { format!("./{source}") } else { source };
        Ok(Call { target, source: if source == ".." { "../".into() } else { source } })
    }

    fn contents(&self, path: &str) -> Contents {
        let (mut pending, mut seen, mut all, mut texts) =
            (vec![path], BTreeSet::new(), Contents::default(), String::new());
        while let Some(module) = pending.pop().map(|path| &self.modules[path]) {
            let folder = &module.folder;
            for address in folder.addresses() {
                let runs = owner(self.request, folder, address);
                all.is_for_cluster |= matches!(runs, Some(Owner::Provider(by)) if !by.is_helper);
                let managed = folder.resource(address).filter(|_| folder.is_managed(address));
                all.providers.extend(managed.map(|(_, name)| folder.source(name)));
            }
            for inner in module.left_out_calls.values() {
                all.providers.extend(inner.providers.iter().cloned());
                texts += &inner.digest;
            }
            all.has_foreign |= !module.foreign.is_empty();
            texts.extend(folder.files.iter().map(|file| file.text.as_str()));
            pending.extend(module.calls.values().map(|call| call.target.as_str()).filter(|it| seen.insert(*it)));
        }
        Contents { digest: digest(&texts), ..all }
    }
}

/// `relative` as seen from `folder`, in its short form unless a link makes that another place.
fn beside(folder: &Path, relative: &str) -> PathBuf {
    let long = folder.join(relative);
    let start = if folder.is_absolute() { "/" } else { "./" };
    let short = address::join(&folder.to_string_lossy(), relative);
    let short = PathBuf::from(if start == "/" || short.is_empty() { format!("{start}{short}") } else { short });
    if fs::canonicalize(&short).ok() == fs::canonicalize(&long).ok() { short } else { long }
}

fn canonical(path: &Path) -> Result<PathBuf, Error> {
    fs::canonicalize(path).usage(format!("cannot read {}", path.display()))
}
