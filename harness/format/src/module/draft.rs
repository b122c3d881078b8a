//! One module of a copy, while it is being changed.

use std::collections::BTreeSet;

use super::{
    Alteration, AlterationKind, Constraint, Place, additions::Additions, folder::Definition, syntax::Edits,
    tree::Module,
};

pub struct Draft<'a> {
    pub module: &'a Module,
    /// One for each file of the folder.
    pub edits: Vec<Edits<'a>>,
    pub additions: Additions,
    pub alterations: Vec<Alteration>,
    pub refusals: Vec<(Place, String)>,
    /// The sources of the providers that it needs.
    pub providers: BTreeSet<String>,
    /// Those that it has a `provider` block with no alias for.
    pub configured: BTreeSet<String>,
    pub constraints: Vec<Constraint>,
    /// The resources whose provisioners or actions were taken out.
    pub provisioned: BTreeSet<String>,
    /// The names of the resources that hold its [reads](super::reads).
    pub reads: BTreeSet<String>,
    /// The file and the offset of each removed expression whose whole value is among those reads.
    pub compared: BTreeSet<(usize, usize)>,
    /// Whether its text depends on the call that leads to it.
    pub needs_own_address: bool,
}

impl<'a> Draft<'a> {
    pub fn new(module: &'a Module) -> Self {
        let (additions, alterations, refusals, providers, configured) = Default::default();
        let (constraints, provisioned, reads, compared) = Default::default();
        let edits = module.folder.files.iter().map(Edits::new).collect();
        Self {
            module,
            edits,
            additions,
            alterations,
            refusals,
            providers,
            configured,
            constraints,
            provisioned,
            reads,
            compared,
            needs_own_address: false,
        }
    }

    /// With no `allowed`, the program refuses the definition in every release.
    pub fn constrain(&mut self, definition: Definition<'_>, program: &str, allowed: Option<&str>) {
        let (program, allowed, subject) = (program.to_owned(), allowed.map(str::to_owned), definition.entry.heading());
        let place = self.module.folder.place(definition);
        self.constraints.push(Constraint { program, allowed, subject, place, is_in_root: false });
    }

    pub fn remove(&mut self, definition: Definition<'_>) {
        self.edits[definition.file].remove(definition.entry);
    }

    pub fn unset(&mut self, definition: Definition<'_>) {
        self.edits[definition.file].unset(definition.entry);
    }

    pub fn note(&mut self, definition: Definition<'_>, kind: AlterationKind, subject: String) {
        self.alterations.push(Alteration { kind, subject, place: Some(self.module.folder.place(definition)) });
    }

    /// Removes, and lists the change.
    pub fn take_out(&mut self, definition: Definition<'_>, kind: AlterationKind, subject: String) {
        self.remove(definition);
        self.note(definition, kind, subject);
    }

    pub fn refuse(&mut self, definition: Definition<'_>, why: String) {
        self.refusals.push((self.module.folder.place(definition), why));
    }
}
