//! The keys `module`, `variables`, `var_files` and `stand_ins`, of a scenario or of `configure`.

use std::sync::Arc;

use tfconform_base::json::FieldPath;

use crate::{
    program::{Revision, context::Context},
    scenario::Configure,
};

/// The names of those that are given.
pub fn given(keys: &Configure) -> impl Iterator<Item = &str> {
    let keys = [
        ("module", keys.module.is_some()),
        ("variables", !keys.variables.is_empty()),
        ("var_files", keys.var_files.is_some()),
        ("stand_ins", !keys.stand_ins.is_empty()),
    ];
    keys.into_iter().filter_map(|(name, is_given)| is_given.then_some(name))
}

/// `None` if the keys change nothing.
pub fn set_module(context: &mut Context, keys: &Configure, at: &FieldPath) -> Option<Revision> {
    let (first_key, earlier) = (given(keys).next()?, context.configuration.module.clone());
    if keys.module.is_none() && earlier.is_none() {
        context.reject(&at.key(first_key), format!("has `{first_key}`, which needs `module`"));
        return None;
    }
    let mut inputs = earlier.as_deref().cloned().unwrap_or_default();
    if let Some(folder) = &keys.module {
        inputs.folder = context.beside(folder);
        inputs.keeps_imports = context.has_state;
        if !inputs.folder.is_dir() {
            context.reject(&at.key("module"), format!("names the module {}, which is no folder", folder.display()));
        }
    }
    if let Some(files) = &keys.var_files {
        inputs.var_files = files.iter().map(|file| context.beside(file)).collect();
        for (file, _) in files.iter().zip(&inputs.var_files).filter(|(_, real)| !real.is_file()) {
            context.reject(&at.key("var_files"), format!("names {}, which is no file", file.display()));
        }
    }
    inputs.variables.extend(keys.variables.clone());
    inputs.stand_ins.extend(&keys.stand_ins);
    Some(context.change(Revision::Module(Arc::new(inputs))))
}
