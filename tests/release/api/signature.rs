//! Types and signatures as text that does not depend on how the source spells them.

use std::collections::BTreeMap;

use syn::{
    Expr, FnArg, GenericArgument, GenericParam, Generics, Lit, PathArguments, PointerMutability,
    ReceiverKind, ReturnType, Safety, Signature, Type, TypeParamBound, WherePredicate,
};

use super::UNREADABLE;
use super::source::{Id, Source, segments};

pub struct Printer<'a> {
    pub source: &'a Source,
    pub names: &'a BTreeMap<Id, String>,
    /// The module in which the text stands.
    pub scope: Id,
    /// The type or module whose member it describes.
    pub owner: Id,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

impl Printer<'_> {
    /// Without the names of the function and of its parameters.
    pub fn function(&self, signature: &Signature) -> String {
        let inputs = list(signature.inputs.iter().map(|input| match input {
            FnArg::Typed(it) => self.ty(&it.ty),
            FnArg::Receiver(it) => match &it.kind {
                ReceiverKind::Reference(_, _, None) => "&self".to_owned(),
                ReceiverKind::Reference(..) => "&mut self".to_owned(),
                ReceiverKind::Typed(_, ty) => format!("self: {}", self.ty(ty)),
                _ => "self".to_owned(),
            },
        }));
        let constant = if signature.constness.is_some() { "const " } else { "" };
        let safety = if matches!(signature.safety, Safety::Unsafe(_)) { "unsafe " } else { "" };
        let (generics, output) =
            (self.generics(&signature.generics), self.output(&signature.output));
        format!("{constant}{safety}fn{generics}({inputs}){output}")
    }

    fn output(&self, output: &ReturnType) -> String {
        match output {
            ReturnType::Default => String::new(),
            ReturnType::Type(_, ty) => format!(" -> {}", self.ty(ty)),
        }
    }

    /// The parameters and the `where` clause, as one list.
    pub fn generics(&self, generics: &Generics) -> String {
        let parameters = generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(it) if it.bounds.is_empty() => Some(it.ident.to_string()),
            GenericParam::Type(it) => Some(format!("{}: {}", it.ident, self.bounds(&it.bounds))),
            GenericParam::Const(it) => Some(format!("const {}: {}", it.ident, self.ty(&it.ty))),
            GenericParam::Lifetime(_) => None,
        });
        let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let text = list(parameters.chain(predicates.filter_map(|predicate| match predicate {
            WherePredicate::Type(it) => {
                Some(format!("{}: {}", self.ty(&it.bounded_ty), self.bounds(&it.bounds)))
            }
            _ => None,
        })));
        if text.is_empty() { text } else { format!("<{text}>") }
    }

    pub fn bounds<'b>(&self, bounds: impl IntoIterator<Item = &'b TypeParamBound>) -> String {
        let bounds = bounds.into_iter().map(|bound| match bound {
            TypeParamBound::Trait(it) if it.maybe.is_some() => format!("?{}", self.path(&it.path)),
            TypeParamBound::Trait(it) => self.path(&it.path),
            TypeParamBound::Lifetime(it) => it.to_string(),
            _ => UNREADABLE.to_owned(),
        });
        Vec::from_iter(bounds).join(" + ")
    }

    pub fn types<'b>(&self, types: impl IntoIterator<Item = &'b Type>) -> String {
        list(types.into_iter().map(|ty| self.ty(ty)))
    }

    pub fn ty(&self, ty: &Type) -> String {
        match ty {
            Type::Path(it) if it.qself.is_none() => self.path(&it.path),
            Type::Reference(it) => {
                let lifetime = if it.lifetime.as_ref().is_some_and(|it| it.ident == "static") {
                    "'static "
                } else {
                    ""
                };
                let mutable = if it.mutability.is_some() { "mut " } else { "" };
                format!("&{lifetime}{mutable}{}", self.ty(&it.elem))
            }
            Type::Ptr(it) if matches!(it.mutability, PointerMutability::Mut(_)) => {
                format!("*mut {}", self.ty(&it.elem))
            }
            Type::Ptr(it) => format!("*const {}", self.ty(&it.elem)),
            Type::Array(it) => format!("[{}; {}]", self.ty(&it.elem), self.length(&it.len)),
            Type::Slice(it) => format!("[{}]", self.ty(&it.elem)),
            Type::Tuple(it) => format!("({})", self.types(&it.elems)),
            Type::ImplTrait(it) => format!("impl {}", self.bounds(&it.bounds)),
            Type::TraitObject(it) => format!("dyn {}", self.bounds(&it.bounds)),
            Type::FnPtr(it) => {
                let safety = if it.unsafety.is_some() { "unsafe " } else { "" };
                let abi = if it.abi.is_some() { "extern " } else { "" };
                let inputs = self.types(it.inputs.iter().map(|input| &input.ty));
                format!("{safety}{abi}fn({inputs}){}", self.output(&it.output))
            }
            Type::Never(_) => "!".to_owned(),
            Type::Paren(it) => self.ty(&it.elem),
            Type::Macro(it) => {
                let ty = self.source.macros.expand(&it.mac).and_then(|it| syn::parse2(it).ok());
                ty.map_or(UNREADABLE.to_owned(), |ty| self.ty(&ty))
            }
            _ => UNREADABLE.to_owned(),
        }
    }

    fn length(&self, length: &Expr) -> String {
        match length {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(it), .. }) => it.base10_digits().to_owned(),
            Expr::Path(it) => self.path(&it.path),
            _ => UNREADABLE.to_owned(),
        }
    }

    /// This crate's types go by their public names, and another's by their last segment.
    pub fn path(&self, path: &syn::Path) -> String {
        let segments = segments(path);
        let arguments = match &path.segments.last().unwrap().arguments {
            PathArguments::None => String::new(),
            PathArguments::Parenthesized(it) => {
                format!(
                    "({}){}",
                    self.types(it.inputs.iter().map(|it| &it.ty)),
                    self.output(&it.output)
                )
            }
            PathArguments::AngleBracketed(it) => {
                let arguments = it.args.iter().map(|argument| match argument {
                    GenericArgument::Type(it) => self.ty(it),
                    GenericArgument::Const(it) => self.length(it),
                    GenericArgument::AssocType(it) => format!("{}={}", it.ident, self.ty(&it.ty)),
                    GenericArgument::Lifetime(_) => "'_".to_owned(),
                    _ => UNREADABLE.to_owned(),
                });
                format!("<{}>", list(arguments))
            }
        };
        let id = self.source.resolve(self.scope, &segments);
        let name = match id.and_then(|id| self.names.get(&id)) {
            Some(_) if id == Some(self.owner) && arguments.is_empty() => "Self".to_owned(),
            Some(name) => {
                let module = self.names[&self.owner].split("::").next().unwrap_or_default();
                name.strip_prefix(&format!("{module}::")).unwrap_or(name).to_owned()
            }
            None if segments[0].starts_with(char::is_uppercase) => segments.join("::"),
            None => segments[segments.len() - 1].clone(),
        };
        name + &arguments
    }
}
