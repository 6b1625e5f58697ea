//! Marks the flags that nothing states, but that a description or a twin register gives away.
//!
//! This runs after the fixes and the core's rules, so whatever those say of a field stands.

mod sentence;
mod status;
mod twins;

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::diagnostic::Finding;
use crate::base::rules::UNMARKED_ONE_TO_CLEAR;
use crate::base::text;
use crate::model::{Access, Device, Field, Inference, Info, Item, Register, Text, WriteEffect};
use status::Suspicion;

const LONGEST_QUOTE: usize = 160;
/// Words that suggest settings if a description's first sentence has them: in a register with a twin,
/// and in one whose own description tells of flags.
const SETTINGS_WITH_A_TWIN: &str = "selects";
const SETTINGS_AMONG_FLAGS: &str = "control configuration enable enables mask mode select selects";
const IN_DOUBT: &str = "Its name or description suggests flags, and other words suggest settings, \
    so it has no `modify`. A fix that gives it a `write-effect` brings that back.";

pub fn infer(device: &mut Device, findings: &mut Vec<Finding>) {
    let mut walk = Walk { findings, suspicion: Suspicion::of(device), known: HashMap::default() };
    for peripheral in &mut device.peripherals {
        walk.items(&mut peripheral.items, &peripheral.info.name);
    }
}

/// What a write seems to do, and why, in words that follow "but".
#[derive(Clone, PartialEq, Eq, Hash)]
struct Guess {
    effect: WriteEffect,
    evidence: Text,
}

impl Guess {
    fn described(description: &str, names: &[&str]) -> Option<Self> {
        let (bit, sentence) = sentence::clearing(description, names)?;
        let quoted = String::from_iter(text::one_line(sentence).chars().take(LONGEST_QUOTE));
        let effect = if bit { WriteEffect::OneToClear } else { WriteEffect::ZeroToClear };
        Some(Self { effect, evidence: format!("its description says \"{quoted}\"").into() })
    }

    fn of_field(field: &Field, register: &Info) -> Option<Self> {
        let mut texts = [&field.info].into_iter().chain(field.values().map(|value| &value.info));
        texts.find_map(|it| Self::described(&it.description, &[&field.info.name, &register.name]))
    }

    fn finding(&self, subject: String, info: &Info, access: Access) -> Finding {
        let Self { effect, evidence } = self;
        let message = match access.writable() {
            true => format!("it is not marked {}, but {evidence}", effect.as_str()),
            false => format!("it is read-only, but {evidence}"),
        };
        UNMARKED_ONE_TO_CLEAR.finding(subject, message).at(&info.origin)
    }
}

type List = Arc<Vec<Field>>;

/// A list of fields after the pass, and the guess for each of its fields that has one, by index.
struct Marked {
    /// The list before, held so that its address is not reused.
    _before: List,
    after: List,
    guesses: Vec<(usize, Guess)>,
}

struct Walk<'f> {
    findings: &'f mut Vec<Finding>,
    suspicion: Suspicion,
    /// Array elements and derived registers share their fields, which are read once and stay shared.
    /// The key also has whether the register is writable, and the guess that holds for all its fields.
    known: HashMap<(*const Vec<Field>, bool, Option<Guess>), Marked>,
}

impl Walk<'_> {
    fn items(&mut self, items: &mut [Item], parent: &str) {
        let mut twins = twins::find(items);
        for (at, item) in items.iter_mut().enumerate() {
            match item {
                Item::Cluster(it) => {
                    self.items(&mut it.items, &format!("{parent}.{}", it.info.name))
                }
                Item::Register(register) => {
                    let whole = self.guess_for_all(register, twins.remove(&at), parent);
                    self.mark(register, whole, parent);
                    status::withhold_modify(register, self.suspicion);
                }
            }
        }
    }

    /// What holds for the whole register. Where that is in doubt, neither writing back what was
    /// read nor sparing it is safe, so the register loses `modify`.
    fn guess_for_all(
        &mut self,
        register: &mut Register,
        twin: Option<(WriteEffect, Text)>,
        parent: &str,
    ) -> Option<Guess> {
        let Register { info, access, write_effect, inference, fields, .. } = &*register;
        if !is_open(*access, *write_effect, *inference) {
            return None;
        }
        let texts = || fields.iter().map(|it| &it.info).chain([info]).map(|it| &*it.description);
        let titles = || texts().filter_map(|text| text.split('.').next());
        let mentions = |words| titles().any(|title| sentence::mentions(title, words));
        let (guess, is_in_doubt) = match twin.filter(|_| access.writable()) {
            Some((effect, twin)) => {
                let evidence = format!("its register is the twin of {twin}").into();
                let is_in_doubt =
                    mentions(SETTINGS_WITH_A_TWIN) && !texts().any(sentence::tells_of_writing_one);
                (Guess { effect, evidence }, is_in_doubt)
            }
            None => {
                let guess = Guess::described(&info.description, &[&info.name])?;
                // The sentence is about the fields that say so themselves, if there are any.
                let says_so = |it: &Field| {
                    it.write_effect != WriteEffect::Store || Guess::of_field(it, info).is_some()
                };
                if fields.iter().any(says_so) {
                    return None;
                }
                (guess, fields.len() > 1 && mentions(SETTINGS_AMONG_FLAGS))
            }
        };
        if !is_in_doubt {
            return Some(guess);
        }
        let is_settable = |it: &Field| it.access.writable() && is_open_field(it);
        if access.writable() && (fields.is_empty() || fields.iter().any(is_settable)) {
            self.findings.push(guess.finding(format!("{parent}.{}", info.name), info, *access));
            register.forbids_modify = true;
            register.info.notes.push(IN_DOUBT.into());
        }
        None
    }

    /// What cannot be written is reported, and needs no mark.
    fn mark(&mut self, register: &mut Register, whole: Option<Guess>, parent: &str) {
        let Register { info, access, write_effect, inference, fields, .. } = register;
        if fields.is_empty() {
            let Some(guess) = whole else { return };
            self.findings.push(guess.finding(format!("{parent}.{}", info.name), info, *access));
            if access.writable() {
                (*write_effect, *inference) = (guess.effect, Inference::Made);
            }
            return;
        }
        let key = (Arc::as_ptr(fields), access.writable(), whole.clone());
        let Marked { after, guesses, .. } = self.known.entry(key).or_insert_with(|| {
            let open = fields.iter().enumerate().filter(|(_, field)| is_open_field(field));
            let guesses = Vec::from_iter(open.filter_map(|(at, field)| {
                Some((at, Guess::of_field(field, info).or_else(|| whole.clone())?))
            }));
            let mut after = fields.clone();
            for (at, guess) in guesses.iter().filter(|_| access.writable()) {
                let field = &mut Arc::make_mut(&mut after)[*at];
                for view in &mut field.views {
                    (view.write_effect, view.inference) = (guess.effect, Inference::Made);
                }
                (field.write_effect, field.inference) = (guess.effect, Inference::Made);
            }
            Marked { _before: fields.clone(), after, guesses }
        });
        *fields = after.clone();
        for (at, guess) in guesses {
            let field = &fields[*at];
            let subject = format!("{parent}.{}.{}", info.name, field.info.name);
            self.findings.push(guess.finding(subject, &field.info, field.access));
        }
    }
}

/// What cannot be read is never written back, so it needs no mark.
fn is_open(access: Access, effect: WriteEffect, inference: Inference) -> bool {
    access.readable() && effect == WriteEffect::Store && inference == Inference::Allowed
}

fn is_open_field(field: &Field) -> bool {
    is_open(field.access, field.write_effect, field.inference)
}
