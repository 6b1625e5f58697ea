//! A register's fields and their named values, as the lines that `showing.gdb` prints from.

use super::syntax::{Commands, number, word};
use crate::base::number::low_bits;
use crate::base::sorting::Sort;
use crate::model::{EnumValue, Field, Register};
use crate::plan::Variants;
use crate::query::meanings::{Meaning, in_order_of_trial};
use crate::report::columns::{align, brief};
use crate::report::decode::{label, meaning};

pub struct Layouts<'a> {
    variants: &'a Variants,
    layouts: Commands,
    values: Commands,
}

impl<'a> Layouts<'a> {
    pub fn new(variants: &'a Variants) -> Self {
        Self { variants, layouts: Commands::new("layout"), values: Commands::new("values") }
    }

    /// The name of the command that shows this register's fields.
    pub fn add(&mut self, register: &Register) -> String {
        let mut fields = Vec::from_iter(register.fields.iter());
        fields.order_by_key(|field| field.offset);
        // The last cell holds the place of the value, so that the spaces before it stay.
        let rows = fields.iter().map(|field| {
            let [bits, name] = label(field);
            [bits, name, "?".to_owned()]
        });
        let labels = align(&Vec::from_iter(rows));
        let lines = fields.iter().zip(labels).map(|(field, mut label)| {
            label.pop();
            let (text, cases) = (brief(&field.info.description), cases(field, self.variants));
            format!(
                "_regs field {} {} {} {} {} {} {}\n",
                number(field.offset),
                number(field.width),
                number(field.is_signed),
                word(&label),
                number(!text.is_empty()),
                word(&text),
                self.values.add_named(cases),
            )
        });
        let body = lines.collect();
        self.layouts.add_named(body)
    }

    pub fn definitions(&self) -> String {
        self.layouts.definitions() + &self.values.definitions()
    }
}

fn cases(field: &Field, variants: &Variants) -> String {
    let case = |listed: Option<&EnumValue>| {
        let Meaning { variant, info } = Meaning::of(field, listed, variants);
        let (variant, text) = (variant.unwrap_or_default(), info.map(meaning).unwrap_or_default());
        let (mask, value) = listed.map_or((0, 0), |it| (!it.dont_care, it.value));
        if listed.is_none() && variant.is_empty() && text.is_empty() {
            return String::new();
        }
        format!(
            "_regs case {} {} {} {} {} {}\n",
            number(mask & low_bits(field.width)),
            number(value),
            number(variant.chars().count() as u64),
            word(variant),
            number(!text.is_empty()),
            word(&text),
        )
    };
    in_order_of_trial(field).into_iter().map(Some).chain([None]).map(case).collect()
}
