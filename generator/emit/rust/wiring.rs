//! The handles' methods that say how an instance is wired: its clock gate, interrupts and requests.

use super::docs::Doc;
use super::syntax::{HEADER, by_instance};
use super::writer::Writer;
use super::{Options, gates};
use crate::base::diagnostic::Result;
use crate::plan::{Helper, HelperKind, Module, Plan};

pub fn file(plan: &Plan, options: &Options) -> Result<String> {
    let mut out = Writer::default();
    out.verbatim(format_args!("{HEADER}//! How each instance is wired.\n\n"));
    for module in &plan.modules {
        for block in &module.blocks {
            let gate = options.gate(module);
            let head = format!(
                "{gate}{}impl crate::{}::{}",
                if gate.is_empty() { "" } else { "\n" },
                module.name,
                block.ident.name
            );
            out.members(&head, |out| {
                gates::method(out, block);
                block.helpers.iter().for_each(|each| helper(out, each, module, plan, options));
            });
        }
    }
    out.finish()
}

fn helper(
    out: &mut Writer,
    Helper { name, kind }: &Helper,
    module: &Module,
    plan: &Plan,
    options: &Options,
) {
    let slice = |items: Vec<String>| format!("&[{}]", items.join(", "));
    let (doc, gate, ty, values): (_, _, _, Vec<_>) = match kind {
        HelperKind::Interrupts(all) => {
            let path = |&at: &usize| format!("crate::Interrupt::{}", plan.interrupts[at].ident);
            let values = all.iter().map(|own| slice(own.iter().map(path).collect()));
            let doc = "The interrupts that a source gives to this instance, by number.".to_owned();
            (doc, String::new(), "&'static [crate::Interrupt]".to_owned(), values.collect())
        }
        HelperKind::Inputs { selector, only, inputs } => {
            let planned = &plan.selectors[*selector];
            let home = &plan.modules[planned.module];
            let ty = format!("crate::{}::{}", home.name, planned.selector.name);
            let values = inputs.iter().map(|own| {
                let mut paths = own.iter().map(|&at| format!("{ty}::{}", planned.variants[at]));
                match only {
                    Some(_) => paths.next().map_or("None".to_owned(), |it| format!("Some({it})")),
                    None => slice(paths.collect()),
                }
            });
            let values = values.collect();
            let (doc, ty) = match only {
                Some(end) => {
                    (format!("This instance's `{}` input", &end[1..]), format!("Option<{ty}>"))
                }
                None => ("This instance's inputs".to_owned(), format!("&'static [{ty}]")),
            };
            (format!("{doc} at `{}`.", home.name), options.gate(home), ty, values)
        }
        _ => return,
    };
    let bases = module.instances.iter().map(|instance| instance.peripheral.base);
    let head = format_args!("pub const fn {name}(self) -> {ty}");
    let body = by_instance(bases.zip(values));
    out.member(&Doc::new(doc), &[&gate, "#[inline]"], head, &body);
}
