//! The file of one peripheral type.

use quote::quote;

use super::docs::{self, Doc};
use super::part::Content;
use super::syntax::ident;
use super::{Options, block, enums, value};
use crate::plan::Module;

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
    let names = (module.blocks.iter().map(|block| &block.ident))
        .chain(module.values.iter().map(|value| &value.ident))
        .chain(module.enums.iter().map(|set| &set.ident));
    let aliases = names.filter(|name| !name.aliases.is_empty()).map(|name| {
        let own = ident(&name.name);
        match &name.aliases[..] {
            [alias] => {
                let alias = ident(alias);
                quote!(pub use self::#own as #alias;)
            }
            aliases => {
                let aliases = aliases.iter().map(|alias| ident(alias));
                quote!(pub use self::{#(#own as #aliases),*};)
            }
        }
    });
    let items = quote!(#doc #(#aliases)* #(#blocks)* #(#values)* #(#enums)*);
    (format!("src/{}.rs", module.name), Content::Rust(items))
}
