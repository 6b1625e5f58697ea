//! A crate's modules and items, with its macros expanded and its paths resolved.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use syn::{Attribute, Expr, ForeignItem, Item, ItemImpl, Lit, Meta, Type, UseTree, Visibility};

use super::Files;
use super::expand::Macros;

/// An index into `Source::definitions`.
pub type Id = usize;
pub const ROOT: Id = 0;
/// Conditions that must all hold.
pub type Cfg = BTreeSet<String>;

#[derive(Default)]
pub struct Source {
    pub definitions: Vec<Definition>,
    pub impls: Vec<Impl>,
    pub macros: Macros,
}

pub struct Definition {
    pub module: Id,
    pub cfg: Cfg,
    pub kind: Kind,
    /// The names in a module. One can stand for several things, by `cfg` or by namespace.
    scope: BTreeMap<String, Vec<Binding>>,
}

#[allow(clippy::large_enum_variant, reason = "nearly all are items")]
pub enum Kind {
    Module,
    Item(Item),
    Foreign(ForeignItem),
}

pub struct Binding {
    is_exported: bool,
    pub cfg: Cfg,
    definition: Option<Id>,
    /// What a `use` or a type alias names.
    pub path: Vec<String>,
    pub is_type_alias: bool,
}

pub struct Impl {
    pub module: Id,
    pub cfg: Cfg,
    pub item: ItemImpl,
    /// The type and the trait, where they are this crate's.
    pub target: Option<Id>,
    pub implemented: Option<Id>,
}

impl Binding {
    pub fn is_definition(&self) -> bool {
        self.definition.is_some()
    }
}

impl Source {
    pub fn load(files: &Files) -> Self {
        let mut source = Self::default();
        source.define(ROOT, Cfg::new(), Kind::Module);
        source.add(files, "src", ROOT, &Cfg::new(), parse(files, "src/lib.rs"));
        let mut impls = std::mem::take(&mut source.impls);
        for Impl { module, item, target, implemented, .. } in &mut impls {
            *target = source.type_of(*module, &item.self_ty);
            *implemented =
                item.trait_.as_ref().and_then(|it| source.resolve(*module, &segments(&it.0)));
        }
        Self { impls, ..source }
    }

    pub fn exports(&self, module: Id) -> impl Iterator<Item = (&String, &Binding)> {
        let scope = self.definitions[module].scope.iter();
        let bindings = scope.flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
        bindings.filter(|(_, binding)| binding.is_exported)
    }

    pub fn target(&self, module: Id, binding: &Binding) -> Option<Id> {
        binding.definition.or_else(|| self.resolve(module, &binding.path))
    }

    /// What a path means in a module, if it is something of this crate.
    pub fn resolve(&self, module: Id, path: &[String]) -> Option<Id> {
        path.iter().try_fold(module, |at, name| match name.as_str() {
            "crate" => Some(ROOT),
            "self" => Some(at),
            "super" => Some(self.definitions[at].module),
            _ => {
                let bindings = self.definitions[at].scope.get(name)?.iter();
                // `use name;` and `use name::name;` name another crate.
                let mut own = bindings.filter(|binding| binding.path.first() != Some(name));
                own.find_map(|binding| self.target(at, binding))
            }
        })
    }

    pub fn type_of(&self, module: Id, ty: &Type) -> Option<Id> {
        match ty {
            Type::Path(it) => self.resolve(module, &segments(&it.path)),
            Type::Reference(it) => self.type_of(module, &it.elem),
            _ => None,
        }
    }

    fn define(&mut self, module: Id, cfg: Cfg, kind: Kind) -> Id {
        self.definitions.push(Definition { module, cfg, kind, scope: BTreeMap::new() });
        self.definitions.len() - 1
    }

    fn bind(&mut self, module: Id, name: String, binding: Binding) {
        self.definitions[module].scope.entry(name).or_default().push(binding);
    }

    fn declare(&mut self, module: Id, (name, is_exported, cfg): Head, kind: Kind) -> Id {
        let id = self.define(module, cfg.clone(), kind);
        let binding = Binding {
            is_exported,
            cfg,
            definition: Some(id),
            path: Vec::new(),
            is_type_alias: false,
        };
        self.bind(module, name, binding);
        id
    }

    fn import(
        &mut self,
        module: Id,
        tree: &UseTree,
        from: &[String],
        is_exported: bool,
        cfg: &Cfg,
    ) {
        let with = |name: &syn::Ident| [from, &[name.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(it) => {
                return self.import(module, &it.tree, &with(&it.ident), is_exported, cfg);
            }
            UseTree::Group(it) => {
                return it
                    .items
                    .iter()
                    .for_each(|it| self.import(module, it, from, is_exported, cfg));
            }
            UseTree::Name(it) if it.ident == "self" => {
                (from[from.len() - 1].clone(), from.to_vec())
            }
            UseTree::Name(it) => (it.ident.to_string(), with(&it.ident)),
            UseTree::Rename(it) => (it.rename.to_string(), with(&it.ident)),
            UseTree::Glob(_) => {
                return assert!(!is_exported, "the guard cannot follow `pub use {from:?}::*`");
            }
        };
        let binding =
            Binding { is_exported, cfg: cfg.clone(), definition: None, path, is_type_alias: false };
        self.bind(module, name, binding);
    }

    /// Adds items to a module whose children lie in `folder`.
    fn add(&mut self, files: &Files, folder: &str, module: Id, outer: &Cfg, items: Vec<Item>) {
        let head = |attrs: &[Attribute], vis: &Visibility, name: &syn::Ident| -> Head {
            (name.to_string(), is_public(vis) && !is_hidden(attrs), outer | &cfg(attrs))
        };
        for item in items {
            let head = match item {
                Item::Mod(it) => {
                    let head = head(&it.attrs, &it.vis, &it.ident);
                    let (cfg, inner) = (head.2.clone(), format!("{folder}/{}", it.ident));
                    let usual = [format!("{inner}.rs"), format!("{inner}/mod.rs")];
                    let file = usual.into_iter().find(|path| files.contains_key(path));
                    let items = match (it.content, path_attribute(&it.attrs)) {
                        (Some((_, items)), _) => items,
                        (None, Some(path)) => parse(files, &beside(files, folder, &path)),
                        (None, None) => parse(files, &file.unwrap_or(inner.clone())),
                    };
                    let id = self.declare(module, head, Kind::Module);
                    self.add(files, &inner, id, &cfg, items);
                    continue;
                }
                // The instances' aliases of modules are hidden, and are promised all the same.
                Item::Use(it) => {
                    self.import(
                        module,
                        &it.tree,
                        &[],
                        is_public(&it.vis),
                        &(outer | &cfg(&it.attrs)),
                    );
                    continue;
                }
                Item::Impl(item) => {
                    let cfg = outer | &cfg(&item.attrs);
                    self.impls.push(Impl { module, cfg, item, target: None, implemented: None });
                    continue;
                }
                Item::ForeignMod(block) => {
                    for item in block.items {
                        let head = match &item {
                            ForeignItem::Fn(it) => head(&it.attrs, &it.vis, &it.sig.ident),
                            ForeignItem::Static(it) => head(&it.attrs, &it.vis, &it.ident),
                            _ => continue,
                        };
                        self.declare(
                            module,
                            (head.0, head.1, &head.2 | &cfg(&block.attrs)),
                            Kind::Foreign(item),
                        );
                    }
                    continue;
                }
                Item::Macro(ref it) => {
                    let cfg = outer | &cfg(&it.attrs);
                    if let Some(name) = &it.ident {
                        self.macros.define(name, it.mac.tokens.clone());
                        if it.attrs.iter().any(|it| it.path().is_ident("macro_export")) {
                            self.declare(ROOT, (format!("{name}!"), true, cfg), Kind::Item(item));
                        }
                    } else if let Some(tokens) = self.macros.expand(&it.mac) {
                        let file: syn::File = syn::parse2(tokens).expect("a macro gives items");
                        self.add(files, folder, module, &cfg, file.items);
                    }
                    continue;
                }
                Item::Type(ref it) => {
                    let (name, is_exported, cfg) = head(&it.attrs, &it.vis, &it.ident);
                    if let Type::Path(ty) = &*it.ty
                        && ty.path.segments.iter().all(|segment| segment.arguments.is_none())
                    {
                        let path = segments(&ty.path);
                        self.bind(
                            module,
                            name,
                            Binding {
                                is_exported,
                                cfg,
                                definition: None,
                                path,
                                is_type_alias: true,
                            },
                        );
                        continue;
                    }
                    (name, is_exported, cfg)
                }
                Item::Const(ref it) => head(&it.attrs, &it.vis, &it.ident),
                Item::Enum(ref it) => head(&it.attrs, &it.vis, &it.ident),
                Item::Fn(ref it) => head(&it.attrs, &it.vis, &it.sig.ident),
                Item::Static(ref it) => head(&it.attrs, &it.vis, &it.ident),
                Item::Struct(ref it) => head(&it.attrs, &it.vis, &it.ident),
                Item::Trait(ref it) => head(&it.attrs, &it.vis, &it.ident),
                Item::Union(ref it) => head(&it.attrs, &it.vis, &it.ident),
                _ => continue,
            };
            self.declare(module, head, Kind::Item(item));
        }
    }
}

/// An item's name, whether it is exported, and its conditions.
type Head = (String, bool, Cfg);

fn parse(files: &Files, path: &str) -> Vec<Item> {
    let bytes = files.get(path).unwrap_or_else(|| panic!("the crate has no {path}"));
    // Comments hold no API, and are most of the text.
    let text = String::from_utf8_lossy(bytes);
    let code = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//")));
    syn::parse_file(&code.join("\n")).unwrap_or_else(|error| panic!("{path}: {error}")).items
}

/// `#[path]` counts from the folder of the file, which is `folder` or its parent.
fn beside(files: &Files, folder: &str, path: &str) -> String {
    let parent = folder.rsplit_once('/').filter(|_| files.contains_key(&format!("{folder}.rs")));
    format!("{}/{path}", parent.map_or(folder, |(parent, _)| parent))
}

fn path_attribute(attrs: &[Attribute]) -> Option<String> {
    attrs.iter().find_map(|attribute| match &attribute.meta {
        Meta::NameValue(it) if it.path.is_ident("path") => match &it.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
            _ => None,
        },
        _ => None,
    })
}

pub fn segments(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

pub fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub fn is_hidden(attrs: &[Attribute]) -> bool {
    arguments(attrs, "doc").any(|tokens| tokens.to_string() == "hidden")
}

pub fn cfg(attrs: &[Attribute]) -> Cfg {
    arguments(attrs, "cfg").map(compact).collect()
}

/// An attribute's arguments without spaces, and with `mock` for `feature = "mock"`.
pub fn compact(tokens: &TokenStream) -> String {
    tokens.to_string().replace([' ', '"'], "").replace("feature=", "").replace(",)", ")")
}

fn arguments<'a>(attrs: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a TokenStream> {
    attrs.iter().filter_map(move |attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident(name) => Some(&list.tokens),
        _ => None,
    })
}
