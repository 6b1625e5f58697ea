//! The public API of a generated crate, read from its files. It shares no code with the generator.

mod evaluate;
mod expand;
mod meaning;
mod package;
mod signature;
mod source;

use std::collections::{BTreeMap, VecDeque};

use syn::{Attribute, Fields, ForeignItem, ImplItem, Item, TraitItem};

use self::evaluate::Evaluator;
pub use self::meaning::UNREADABLE;
use self::signature::Printer;
use self::source::{Cfg, Id, Impl, Kind, ROOT, Source, is_hidden, is_public};
use crate::facts::Facts;

pub type Files = BTreeMap<String, Vec<u8>>;
const ALIAS: &str = "same as ";
/// `use name::*` works on an enum and its re-exports, but not on a type alias.
const IMPORTABLE: &str = "importable";

/// An item with several public paths goes by the one that it has in `released`, so that an item
/// may move or be renamed as long as its old path leads to it.
pub fn facts(files: &Files, released: Option<&Facts>) -> Facts {
    let source = Source::load(files);
    let names = public_names(&source, released);
    let evaluator = Evaluator::new(&source);
    let mut api =
        Api { source: &source, names: &names, evaluator: &evaluator, facts: Facts::default() };
    let places = meaning::places(&evaluator);
    let is_wanted = |name: &str| released.is_none_or(|released| released.has_owner(name));
    for (&id, name) in names.iter().filter(|(_, name)| is_wanted(name)) {
        match &source.definitions[id].kind {
            Kind::Module => api.module(id),
            Kind::Item(item) => api.contents(id, item),
            Kind::Foreign(_) => {}
        }
        meaning::add(&evaluator, &places, id, &mut |member, it| api.facts.add(name, member, it));
    }
    for block in &source.impls {
        // What is implemented for a foreign type belongs to the trait.
        let owner = block.target.or(block.implemented);
        if let Some(owner) = owner.filter(|id| names.get(id).is_some_and(|name| is_wanted(name))) {
            api.implementation(owner, block);
        }
    }
    package::add(files, &mut api.facts);
    api.facts
}

/// One public path for everything that has any.
fn public_names(source: &Source, released: Option<&Facts>) -> BTreeMap<Id, String> {
    let mut names = BTreeMap::from([(ROOT, "crate".to_owned())]);
    for takes_any in [false, true] {
        let mut modules = VecDeque::from_iter(names.keys().copied());
        while let Some(module) = modules.pop_front() {
            let owner = names[&module].clone();
            let mut exports = Vec::from_iter(source.exports(module));
            exports.sort_by_key(|(_, binding)| !binding.is_definition());
            for (name, binding) in exports {
                let mut values =
                    released.and_then(|it| it.values(&owner, name)).into_iter().flatten();
                let is_chosen =
                    takes_any || values.any(|it| !it.starts_with(ALIAS) && it != IMPORTABLE);
                let target = source.target(module, binding);
                if let Some(id) = target.filter(|id| is_chosen && !names.contains_key(id)) {
                    let path =
                        if module == ROOT { name.clone() } else { format!("{owner}::{name}") };
                    names.insert(id, path);
                    modules.push_back(id);
                }
            }
        }
    }
    names
}

struct Api<'a> {
    source: &'a Source,
    names: &'a BTreeMap<Id, String>,
    evaluator: &'a Evaluator<'a>,
    facts: Facts,
}

impl<'a> Api<'a> {
    fn printer(&self, scope: Id, owner: Id) -> Printer<'a> {
        Printer { source: self.source, names: self.names, scope, owner }
    }

    /// Adds a value, with those of the `conditions` that the owner does not have itself.
    fn add(&mut self, owner: Id, member: impl ToString, mut value: String, conditions: &Cfg) {
        let own = conditions.difference(&self.source.definitions[owner].cfg);
        let own = Vec::from_iter(own.map(String::as_str));
        if !own.is_empty() {
            value += &format!(" if {}", own.join(" and "));
        }
        self.facts.add(&self.names[&owner], member.to_string(), value);
    }

    fn module(&mut self, module: Id) {
        let (source, owner) = (self.source, &self.names[&module]);
        for (name, binding) in source.exports(module) {
            let Some(id) = source.target(module, binding) else {
                self.add(module, name, format!("{ALIAS}{}", binding.path.join("::")), &binding.cfg);
                continue;
            };
            let (definition, path) = (&source.definitions[id], &self.names[&id]);
            let cfg = &binding.cfg | &definition.cfg;
            if !binding.is_type_alias && matches!(definition.kind, Kind::Item(Item::Enum(_))) {
                self.facts.add(owner, name, IMPORTABLE);
            }
            if path.rsplit_once("::").unwrap_or(("crate", path)) != (owner, name) {
                self.add(module, name, format!("{ALIAS}{path}"), &cfg);
                continue;
            }
            let print = self.printer(definition.module, module);
            let text = match &definition.kind {
                Kind::Module => "mod".to_owned(),
                Kind::Foreign(ForeignItem::Fn(it)) => format!("extern {}", print.function(&it.sig)),
                Kind::Foreign(ForeignItem::Static(it)) => format!("extern {}", print.ty(&it.ty)),
                Kind::Item(Item::Fn(it)) => print.function(&it.sig),
                Kind::Item(Item::Static(it)) => format!("static {}", print.ty(&it.ty)),
                Kind::Item(Item::Const(it)) => {
                    if let Ok(value) = self.evaluator.constant(definition.module, None, &it.expr) {
                        self.facts.add(owner, name, format!("is {:#x}", value.bits));
                    }
                    format!("const {}", print.ty(&it.ty))
                }
                Kind::Item(Item::Struct(it)) => format!("struct{}", print.generics(&it.generics)),
                Kind::Item(Item::Enum(it)) => format!("enum{}", print.generics(&it.generics)),
                Kind::Item(Item::Trait(it)) => format!("trait{}", print.generics(&it.generics)),
                Kind::Item(Item::Type(it)) => format!("type {}", print.ty(&it.ty)),
                Kind::Item(Item::Macro(_)) => "macro".to_owned(),
                _ => UNREADABLE.to_owned(),
            };
            self.add(module, name, text, &cfg);
        }
    }

    /// The fields of a struct, the variants of an enum, or the items of a trait.
    fn contents(&mut self, id: Id, item: &Item) {
        let (print, always) = (self.printer(self.source.definitions[id].module, id), &Cfg::new());
        let is_open =
            |attrs: &[Attribute]| attrs.iter().any(|a| a.path().is_ident("non_exhaustive"));
        match item {
            Item::Struct(it) => {
                self.derives(id, &it.attrs);
                let mut names = Vec::new();
                for (at, field) in it.fields.iter().enumerate().filter(|(_, it)| is_public(&it.vis))
                {
                    let name = field.ident.as_ref().map_or(at.to_string(), ToString::to_string);
                    self.add(
                        id,
                        format!(".{name}"),
                        print.ty(&field.ty),
                        &source::cfg(&field.attrs),
                    );
                    names.push(name);
                }
                if names.len() == it.fields.len() && !is_open(&it.attrs) {
                    names.sort();
                    self.add(id, "struct literal", format!("{{{}}}", names.join(", ")), always);
                }
            }
            Item::Enum(it) => {
                self.derives(id, &it.attrs);
                for (variant, number) in self.evaluator.variants(id) {
                    let text = match &variant.fields {
                        Fields::Unit => number.to_string(),
                        fields => format!("({})", print.types(fields.iter().map(|it| &it.ty))),
                    };
                    self.add(id, &variant.ident, text, &source::cfg(&variant.attrs));
                }
                if !is_open(&it.attrs) {
                    let mut names =
                        Vec::from_iter(it.variants.iter().map(|it| it.ident.to_string()));
                    names.sort();
                    self.add(id, "exhaustive match", format!("{{{}}}", names.join(", ")), always);
                }
            }
            Item::Trait(it) => {
                for bound in &it.supertraits {
                    self.add(id, "supertraits", print.bounds([bound]), always);
                }
                for item in &it.items {
                    let (attrs, name, text) = match item {
                        TraitItem::Const(it) => {
                            (&it.attrs, &it.ident, format!("const {}", print.ty(&it.ty)))
                        }
                        TraitItem::Fn(it) => (&it.attrs, &it.sig.ident, print.function(&it.sig)),
                        TraitItem::Type(it) => {
                            (&it.attrs, &it.ident, format!("type({})", print.bounds(&it.bounds)))
                        }
                        _ => continue,
                    };
                    if !is_hidden(attrs) {
                        self.add(id, name, text, &source::cfg(attrs));
                    }
                }
            }
            _ => {}
        }
    }

    fn derives(&mut self, id: Id, attrs: &[Attribute]) {
        for list in attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok()) {
            let text = source::compact(&list.tokens);
            let (cfg, traits) = match text.split_once(",derive(") {
                Some((condition, traits)) => (Cfg::from([condition.to_owned()]), traits),
                None if list.path.is_ident("derive") => (Cfg::new(), &*text),
                None if list.path.is_ident("repr") => {
                    self.add(id, "repr", text, &Cfg::new());
                    continue;
                }
                None => continue,
            };
            for path in traits.split([',', ')']).filter(|path| !path.is_empty()) {
                let name = path.rsplit("::").next().unwrap_or(path);
                self.add(id, format!("impl {name}"), "yes".to_owned(), &cfg);
            }
        }
    }

    fn implementation(&mut self, owner: Id, block: &Impl) {
        let Impl { module, item, cfg, implemented, .. } = block;
        let print = self.printer(*module, owner);
        let (generics, target) = (print.generics(&item.generics), print.ty(&item.self_ty));
        let mut prefix = String::new();
        if let Some((path, _)) = &item.trait_ {
            if implemented.is_some_and(|id| !self.names.contains_key(&id)) {
                return;
            }
            let target = if target == "Self" { String::new() } else { format!(" for {target}") };
            prefix = format!("impl {}{target}", print.path(path));
            self.add(owner, &prefix, format!("yes{generics}"), cfg);
        }
        for member in &item.items {
            let (attrs, vis, name, mut text) = match member {
                ImplItem::Type(it) => {
                    self.add(owner, format!("{prefix}, {}", it.ident), print.ty(&it.ty), cfg);
                    continue;
                }
                ImplItem::Const(it) => {
                    (&it.attrs, &it.vis, &it.ident, format!("const {}", print.ty(&it.ty)))
                }
                ImplItem::Fn(it) => (&it.attrs, &it.vis, &it.sig.ident, print.function(&it.sig)),
                _ => continue,
            };
            if !generics.is_empty() {
                text += &format!(" in impl{generics} {target}");
            }
            if is_public(vis) && !is_hidden(attrs) {
                self.add(owner, name, text, &(cfg | &source::cfg(attrs)));
            }
        }
    }
}
