//! The file of one peripheral type.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::part::Content;
use super::syntax::ident;
use super::{Options, block, enums, value};
use crate::plan::{EnumType, Module, TypeName};

pub fn file(module: &Module, options: &Options) -> (String, Content) {
    let descriptions = options.descriptions;
    let first = &module.instances[0].peripheral.info;
    let mut doc = Doc::new(descriptions.text(&first.description));
    doc.paragraph(format!(
        "[`{}`] is the handle of {}.",
        module.blocks[0].ident.name,
        docs::places(&module.blocks[0].places)
    ));
    let doc = doc.inner();

    let blocks = module.blocks.iter().map(|block| block::items(block, module, descriptions));
    let values = module.values.iter().map(|value| value::items(value, module, descriptions));
    let enums = module.enums.iter().map(|set| enums::items(set, descriptions));
    let structs = module.blocks.iter().map(|block| &block.ident);
    let structs = structs.chain(module.values.iter().map(|value| &value.ident));
    let aliases = structs.flat_map(type_aliases).chain(module.enums.iter().flat_map(re_exports));
    let items = quote!(#doc #(#blocks)* #(#values)* #(#enums)* #(#aliases)*);
    (format!("src/{}.rs", module.name), Content::Rust(items))
}

/// rustdoc shows these names in signatures, where it would replace a re-export by the original.
fn type_aliases(name: &TypeName) -> impl Iterator<Item = TokenStream> {
    name.aliases.iter().map(|alias| {
        let doc = Doc::new(format!("Identical to [`{}`].", name.name));
        let (own, alias) = (ident(&name.name), ident(alias));
        quote!(#doc pub type #alias = #own;)
    })
}

/// Variants can be imported through a re-export, and not through a type alias.
fn re_exports(set: &EnumType) -> Option<TokenStream> {
    let own = ident(&set.ident.name);
    let aliases: Vec<_> = set.ident.aliases.iter().map(|alias| ident(alias)).collect();
    match &aliases[..] {
        [] => None,
        [alias] => Some(quote!(pub use self::#own as #alias;)),
        _ => Some(quote!(pub use self::{#(#own as #aliases),*};)),
    }
}
