//! The file of one peripheral type.

use std::collections::HashSet;
use std::iter::{once, once_with};

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::{self, Doc};
use super::syntax::ident;
use super::{Options, block, enums, value};
use crate::plan::Module;
use crate::view::prose;

/// The file's items, a few at a time, so that its whole syntax tree is never in memory.
pub fn pieces<'m>(
    module: &'m Module,
    options: &Options,
) -> impl Iterator<Item = TokenStream> + use<'m> {
    let descriptions = options.descriptions;
    let first = &module.instances[0].peripheral.info;
    let mut doc = Doc::new(descriptions.text(&first.description));
    doc.paragraph(format!(
        "[`{}`] is the handle of {}.",
        module.blocks[0].ident.name,
        docs::places(&module.blocks[0].places)
    ));

    let is_corrected = module.enums.iter().any(|set| !set.layout.constants.is_empty());
    let (doc, allow) = (doc.inner(), is_corrected.then(|| quote!(#![allow(deprecated)])));

    let summaries: Vec<String> = module.values.iter().map(prose::summary).collect();
    let blocks =
        module.blocks.iter().map(move |each| block::items(each, module, &summaries, descriptions));
    let values = module.values.iter().map(move |each| value::items(each, module, descriptions));
    let enums = module.enums.iter().map(move |each| enums::items(each, descriptions));
    once(quote!(#doc #allow))
        .chain(blocks)
        .chain(values)
        .chain(enums)
        .chain(once_with(|| aliases(module)))
}

/// The other names of shared types.
///
/// rustdoc keeps a type alias in a signature, where it replaces a re-export by the original. But
/// only a re-export lets an enum's variants be imported, so enums use one wherever they can.
fn aliases(module: &Module) -> TokenStream {
    let fields = module.values.iter().flat_map(|value| &value.fields);
    let methods = fields.flat_map(|field| field.getter.iter().chain(&field.setter));
    let in_signatures: HashSet<_> = methods.filter_map(|m| m.enum_alias.as_ref()).collect();
    let structs = module.blocks.iter().map(|block| &block.ident);
    let structs = structs.chain(module.values.iter().map(|value| &value.ident));
    let enums = module.enums.iter().map(|set| (&set.ident, true));
    let (mut type_aliases, mut re_exports) = (TokenStream::new(), TokenStream::new());
    for (name, is_enum) in structs.map(|name| (name, false)).chain(enums) {
        let (own, mut exported) = (ident(&name.name), Vec::new());
        for alias in &name.aliases {
            let (is_exported, alias) = (is_enum && !in_signatures.contains(alias), ident(alias));
            if is_exported {
                exported.push(quote!(#own as #alias));
            } else {
                let doc = Doc::new(format!("Identical to [`{own}`]."));
                type_aliases.extend(quote!(#doc pub type #alias = #own;));
            }
        }
        if !exported.is_empty() {
            re_exports.extend(quote!(pub use self::{#(#exported),*};));
        }
    }
    quote!(#type_aliases #re_exports)
}
