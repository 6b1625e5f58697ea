//! What accessors do: addresses, masks, limits and values, found by calling them.

use std::collections::{BTreeMap, BTreeSet};

use syn::{FnArg, GenericArgument, ImplItem, ImplItemFn, Item, PathArguments, ReturnType, Type};

use super::evaluate::{Evaluator, Stop, Value, largest, number};
use super::source::{Id, Impl, Kind, ROOT, is_public};

/// Stands for what the guard cannot read. No release is frozen with it.
pub const UNREADABLE: &str = "(the guard cannot read this)";
/// An array has ended when this many indexes in a row panic.
const LONGEST_GAP: u64 = 16;
const MOST_ELEMENTS: u64 = 4096;

/// The addresses at which each type of handle and of register occurs.
pub type Places = BTreeMap<Id, BTreeSet<u64>>;
type Add<'a> = &'a mut dyn FnMut(String, String);

/// A public method that can be called with numbers.
struct Method<'a> {
    evaluator: &'a Evaluator<'a>,
    block: &'a Impl,
    item: &'a ImplItemFn,
}

fn methods<'a>(evaluator: &'a Evaluator<'a>, ty: Id) -> impl Iterator<Item = Method<'a>> {
    evaluator.members(ty).iter().filter_map(move |&(block, item)| match item {
        ImplItem::Fn(item)
            if is_public(&item.vis)
                && matches!(item.sig.inputs.first(), Some(FnArg::Receiver(_))) =>
        {
            Some(Method { evaluator, block, item })
        }
        _ => None,
    })
}

impl Method<'_> {
    fn call(&self, receiver: u64, argument: u64) -> Result<u64, Stop> {
        let Self { evaluator, block, item } = self;
        let arguments = [Value { ty: block.target, ..number(receiver) }, number(argument)];
        let outcome =
            evaluator.call(block.module, block.target, &item.sig, &item.block, &arguments);
        outcome.map(|value| value.bits)
    }

    fn parameter(&self) -> Option<&Type> {
        match self.item.sig.inputs.iter().nth(1)? {
            FnArg::Typed(it) => Some(&it.ty),
            FnArg::Receiver(_) => None,
        }
    }

    /// The type that it gives, or `T` if that is `Reg<T>`.
    fn output(&self) -> Option<Id> {
        let ReturnType::Type(_, ty) = &self.item.sig.output else { return None };
        let Type::Path(path) = &**ty else { return None };
        let ty = match &path.path.segments.last()?.arguments {
            PathArguments::AngleBracketed(it) => match it.args.first()? {
                GenericArgument::Type(inner) => inner,
                _ => return None,
            },
            _ if path.path.is_ident("Self") => return self.block.target,
            _ => ty,
        };
        self.evaluator.source.type_of(self.block.module, ty)
    }

    /// Each index that an accessor takes on the handle at `base`, with the address that it gives.
    fn elements(&self, base: u64) -> Result<Vec<(u64, u64)>, Stop> {
        let mut elements: Vec<(u64, u64)> = Vec::new();
        for index in 0..if self.parameter().is_some() { MOST_ELEMENTS } else { 1 } {
            match self.call(base, index) {
                Ok(address) => elements.push((index, address)),
                Err(Stop::Unknown) => return Err(Stop::Unknown),
                Err(Stop::Panic) if index > elements.last().map_or(0, |it| it.0) + LONGEST_GAP => {
                    break;
                }
                Err(Stop::Panic) => {}
            }
        }
        Ok(elements)
    }
}

/// All ones, if the type is a register's value.
fn register_mask(evaluator: &Evaluator, ty: Id) -> Option<u64> {
    evaluator.members(ty).iter().find_map(|(_, item)| match item {
        ImplItem::Type(it) if it.ident == "Bits" => largest(&it.ty),
        _ => None,
    })
}

fn is_handle(evaluator: &Evaluator, ty: Id) -> bool {
    methods(evaluator, ty)
        .any(|it| it.item.sig.ident == "as_ptr" && it.block.item.generics.params.is_empty())
}

/// Follows every accessor from the peripherals' constants.
pub fn places<'a>(evaluator: &'a Evaluator<'a>) -> Places {
    let source = evaluator.source;
    let constants = source.exports(ROOT).filter_map(|(_, binding)| {
        let definition = &source.definitions[source.target(ROOT, binding)?];
        let Kind::Item(Item::Const(it)) = &definition.kind else { return None };
        let value = evaluator.constant(definition.module, None, &it.expr).ok()?;
        Some((value.ty?, value.bits))
    });
    let (mut places, mut pending) = (Places::new(), Vec::from_iter(constants));
    while let Some((ty, address)) = pending.pop() {
        if places.entry(ty).or_default().insert(address) && is_handle(evaluator, ty) {
            for method in methods(evaluator, ty) {
                let Some(output) = method.output() else { continue };
                pending.extend(
                    method.elements(address).into_iter().flatten().map(|it| (output, it.1)),
                );
            }
        }
    }
    places
}

/// Adds the meaning of a handle's, a register's or an enum's members.
pub fn add<'a>(evaluator: &'a Evaluator<'a>, places: &Places, ty: Id, add: Add) {
    let mut add = |member: &dyn ToString, text: Result<String, Stop>| {
        add(member.to_string(), text.unwrap_or(UNREADABLE.to_owned()));
    };
    let places = places.get(&ty).cloned().unwrap_or_default();
    let constant = |name: &str| evaluator.member(ty, name, &[]).map(|value| value.bits);
    let has = |name: &str| {
        evaluator.members(ty).iter().any(|(_, item)| match item {
            ImplItem::Const(it) => it.ident == name,
            ImplItem::Fn(it) => it.sig.ident == name,
            _ => false,
        })
    };
    for (_, item) in evaluator.members(ty) {
        if let ImplItem::Const(it) = item
            && is_public(&it.vis)
            && let Ok(bits) = constant(&it.ident.to_string())
        {
            add(&it.ident, Ok(format!("is {bits:#x}")));
        }
    }
    if let Some(ones) = register_mask(evaluator, ty) {
        for method in methods(evaluator, ty) {
            match method.item.sig.inputs.len() {
                1 => add(&method.item.sig.ident, getter(&method, ones)),
                2 if method.output() == Some(ty) => {
                    add(&method.item.sig.ident, setter(&method, ones))
                }
                _ => {}
            }
        }
        // These names are private. What they do to `write`, `modify` and `clear` is not.
        let hex = |name| {
            if has(name) {
                constant(name).map(|it| format!("{it:#x}"))
            } else {
                Ok("0x0".to_owned())
            }
        };
        add(&"spared bits", hex("ACTIVE").and_then(|it| Ok(format!("{it} as {}", hex("IDLE")?))));
        if has("FLAGS") {
            add(&"flags", hex("FLAGS"));
            add(&"Flags::ALL", hex("PLAIN_FLAGS"));
            add(&"clear reads first", constant("READS_FIRST").map(|it| (it == 1).to_string()));
        }
        if has("write_start") {
            let start =
                |at| Ok(format!("{:#x}", evaluator.member(ty, "write_start", &[number(at)])?.bits));
            add(&"write starts from", by_place(&places, start));
        }
    } else if is_handle(evaluator, ty) {
        for method in methods(evaluator, ty).filter(|method| method.output().is_some()) {
            add(&method.item.sig.ident, by_place(&places, |base| offsets(&method, base)));
        }
    } else if has("from_bits") && evaluator.variants(ty).next().is_some() {
        add(&"from_bits", decoding(evaluator, ty));
    }
}

/// One text for most of the places, and then the others with their addresses.
fn by_place(
    places: &BTreeSet<u64>,
    text: impl Fn(u64) -> Result<String, Stop>,
) -> Result<String, Stop> {
    let mut groups = BTreeMap::<String, Vec<String>>::new();
    for &place in places {
        groups.entry(text(place)?).or_default().push(format!("{place:#x}"));
    }
    let usual = groups.iter().max_by_key(|group| group.1.len()).ok_or(Stop::Unknown)?.0;
    let others = groups.iter().filter(|group| group.0 != usual);
    Ok(others.fold(usual.clone(), |all, (text, places)| {
        format!("{all}, but {text} in {}", places.join(" "))
    }))
}

fn offsets(method: &Method, base: u64) -> Result<String, Stop> {
    let elements = method.elements(base)?;
    let (mut runs, mut rest) = (Vec::new(), &elements[..]);
    while let [(first, start), others @ ..] = rest {
        let step = others.first().map_or(0, |next| next.1.wrapping_sub(*start) as i64);
        let follows =
            |it: &&[(u64, u64)]| it[1] == (it[0].0 + 1, it[0].1.wrapping_add_signed(step));
        let (more, offset) =
            (rest.windows(2).take_while(follows).count(), start.wrapping_sub(base));
        runs.push(match (method.parameter(), more) {
            (None, _) => format!("at {offset:#x}"),
            (_, 0) => format!("{first} at {offset:#x}"),
            _ => format!("{first}..={} at {offset:#x} step {step}", rest[more].0),
        });
        rest = &others[more..];
    }
    Ok(if runs.is_empty() { "panics".to_owned() } else { runs.join(" and ") })
}

/// The first number of `start..end` that passes a test which all greater ones pass, or else `end`.
fn first(mut start: u64, mut end: u64, test: impl Fn(u64) -> bool) -> u64 {
    while start < end {
        let middle = start + (end - start) / 2;
        if test(middle) { end = middle } else { start = middle + 1 }
    }
    start
}

fn getter(method: &Method, ones: u64) -> Result<String, Stop> {
    let get = |bits: u64| method.call(bits & ones, 0);
    let top = get(ones)?;
    let shift = first(0, 63, |bit| get(u64::MAX >> (63 - bit)) != Ok(0));
    let mask = top << shift;
    let is_plain = (get(mask)?, get(!mask)?, get(1 << shift)?) == (top, 0, 1);
    Ok(if is_plain {
        format!("reads {mask:#x}")
    } else {
        format!("gives up to {top:#x} from bit {shift}")
    })
}

fn setter(method: &Method, ones: u64) -> Result<String, Stop> {
    let set = |bits, value| method.call(bits, value).map(|bits| bits & ones);
    let refuses = |value| set(0, value) == Err(Stop::Panic);
    let least = (0..MOST_ELEMENTS).find(|&value| !refuses(value)).ok_or(Stop::Panic)?;
    let mask = ones & !(set(ones, least)? ^ set(0, least)?);
    let shift = mask.trailing_zeros() % 64;
    let top = mask >> shift;
    let most = if refuses(top) { first(least, top, refuses).saturating_sub(1) } else { top };
    let mut text = format!("writes {mask:#x}");
    if (least, most) != (0, top) {
        text += &format!(", only {least}..={most}");
    }
    for value in BTreeSet::from([least, most.min(least + 1), most]) {
        let bits = set(0, value)?;
        if bits != value << shift {
            text += &format!(", but {value} as {bits:#x}");
        }
    }
    if method
        .parameter()
        .and_then(largest)
        .is_some_and(|largest| largest > top && !refuses(top + 1))
    {
        text += ", unchecked";
    }
    Ok(text)
}

/// How many bits `from_bits` reads, and each pattern that is not the variant of that number.
fn decoding(evaluator: &Evaluator, ty: Id) -> Result<String, Stop> {
    let decode = |bits| evaluator.member(ty, "from_bits", &[number(bits)]);
    let (zero, ones) = (decode(0)?, decode(0xff)?);
    let counts = |bit: &u32| decode(1 << bit) != Ok(zero) || decode(0xff ^ (1 << bit)) != Ok(ones);
    let width = (0..8).rfind(counts).map_or(0, |bit| bit + 1);
    let named = evaluator.variants(ty).filter(|it| it.0.fields.is_empty());
    let named = BTreeMap::from_iter(named.map(|(variant, bits)| (bits, &variant.ident)));
    let mut others = BTreeMap::<String, Vec<String>>::new();
    for bits in BTreeSet::from_iter((0..1 << width).chain(named.keys().copied())) {
        let value = decode(bits)?;
        let is_itself =
            value.bits == bits && named.get(&bits).is_none_or(|&it| Some(it) == value.variant);
        if !is_itself {
            let name = value.variant.ok_or(Stop::Unknown)?.to_string();
            others.entry(name).or_default().push(bits.to_string());
        }
    }
    let start =
        if width < 8 { format!("reads {width} bits") } else { "reads 8 bits or more".to_owned() };
    Ok(others
        .iter()
        .fold(start, |all, (name, bits)| format!("{all}, {} as {name}", bits.join(" "))))
}
