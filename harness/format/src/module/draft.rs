//! One module of a copy, while it is being changed.

use std::collections::BTreeSet;

use super::{Change, ChangeKind, Place, additions::Additions, folder::Definition, syntax::Edits, tree::Module};

pub struct Draft<'a> {
    pub module: &'a Module,
    /// One for each file of the folder.
    pub edits: Vec<Edits<'a>>,
    pub additions: Additions,
    pub changes: Vec<Change>,
    pub refusals: Vec<(Place, String)>,
    /// The sources of the providers that it needs.
    pub providers: BTreeSet<String>,
    /// Those that it has a `provider` block with no alias for.
    pub configured: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(module: &'a Module) -> Self {
        let (additions, changes, refusals, providers, configured) = Default::default();
        let edits = module.folder.files.iter().map(Edits::new).collect();
        Self { module, edits, additions, changes, refusals, providers, configured }
    }

    pub fn remove(&mut self, definition: Definition<'_>) {
        self.edits[definition.file].remove(definition.entry);
    }

    pub fn unset(&mut self, definition: Definition<'_>) {
        self.edits[definition.file].unset(definition.entry);
    }

    pub fn note(&mut self, definition: Definition<'_>, kind: ChangeKind, subject: String) {
        self.changes.push(Change { kind, subject, place: Some(self.module.folder.place(definition)) });
    }

    /// Removes, and lists the change.
    pub fn take_out(&mut self, definition: Definition<'_>, kind: ChangeKind, subject: String) {
        self.remove(definition);
        self.note(definition, kind, subject);
    }

    pub fn refuse(&mut self, definition: Definition<'_>, why: String) {
        self.refusals.push((self.module.folder.place(definition), why));
    }
}
