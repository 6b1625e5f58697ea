//! The device's part of the vector table, and the handlers that it defaults to.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use crate::plan::Plan;

pub fn table(plan: &Plan) -> TokenStream {
    let handlers = plan.interrupts.iter().map(|planned| format_ident!("{}", planned.ident));
    let handlers: Vec<_> = handlers.collect();
    // cortex-m-rt refuses an empty table, so a chip without interrupts gets one reserved slot.
    let last = plan.interrupts.iter().map(|planned| planned.interrupt.number).max().unwrap_or(0);
    let mut slots = vec![quote!(None); last as usize + 1];
    for (planned, handler) in plan.interrupts.iter().zip(&handlers) {
        slots[planned.interrupt.number as usize] = quote!(Some(handlers::#handler));
    }
    let length = Literal::usize_unsuffixed(slots.len());
    quote! {
        //! The device's part of the vector table.

        mod handlers {
            unsafe extern "C" {
                #(pub fn #handlers();)*
            }
        }

        /// The handlers by interrupt number. `None` is a reserved slot, which holds zero.
        #[used]
        #[unsafe(no_mangle)]
        #[unsafe(link_section = ".vector_table.interrupts")]
        static __INTERRUPTS: [Option<unsafe extern "C" fn()>; #length] = [#(#slots),*];
    }
}
