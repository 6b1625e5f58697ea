//! Runs a crate's accessors without compiling it, as a debug build would. They are integer
//! arithmetic, so their meaning is found by calling them, however they are written.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{BinOp, Block, Expr, FnArg, ImplItem, Item, Lit, Pat, Signature, Stmt, Type, UnOp};

use super::source::{Id, Impl, Kind, Source, segments};

/// An integer, or what wraps one: a handle, a register, its value, or an enum.
#[derive(Clone, Copy, PartialEq)]
pub struct Value<'a> {
    pub bits: u64,
    pub ty: Option<Id>,
    pub variant: Option<&'a syn::Ident>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Panic,
    /// The code uses something that this module does not know.
    Unknown,
}

pub type Outcome<'a> = Result<Value<'a>, Stop>;

pub fn number<'a>(bits: u64) -> Value<'a> {
    Value { bits, ty: None, variant: None }
}

/// The largest value of an unsigned integer type.
pub fn largest(ty: &Type) -> Option<u64> {
    let Type::Path(ty) = ty else { return None };
    largest_named(&ty.path.get_ident()?.to_string())
}

fn largest_named(name: &str) -> Option<u64> {
    Some(u64::MAX >> (64 - name.strip_prefix('u')?.parse::<u32>().ok()?))
}

pub struct Evaluator<'a> {
    pub source: &'a Source,
    /// The items of each type's `impl` blocks.
    members: HashMap<Id, Vec<(&'a Impl, &'a ImplItem)>>,
    expansions: RefCell<HashMap<*const syn::Macro, Rc<Option<Expr>>>>,
}

struct Frame<'a> {
    module: Id,
    owner: Option<Id>,
    locals: Vec<(String, Value<'a>)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(source: &'a Source) -> Self {
        let mut members = HashMap::<Id, Vec<_>>::new();
        for (id, block) in source.impls.iter().filter_map(|block| Some((block.target?, block))) {
            members.entry(id).or_default().extend(block.item.items.iter().map(|it| (block, it)));
        }
        Self { source, members, expansions: RefCell::default() }
    }

    pub fn members(&self, ty: Id) -> &[(&'a Impl, &'a ImplItem)] {
        self.members.get(&ty).map_or(&[], Vec::as_slice)
    }

    /// An enum's variants with their discriminants. Anything else has none.
    pub fn variants(&self, id: Id) -> impl Iterator<Item = (&'a syn::Variant, u64)> {
        let definition = &self.source.definitions[id];
        let variants = match &definition.kind {
            Kind::Item(Item::Enum(it)) => Some(&it.variants),
            _ => None,
        };
        variants.into_iter().flatten().scan(u64::MAX, |last, variant| {
            *last = match &variant.discriminant {
                Some((_, it)) => self.constant(definition.module, None, it).ok()?.bits,
                None => last.wrapping_add(1),
            };
            Some((variant, *last))
        })
    }

    pub fn constant(&self, module: Id, owner: Option<Id>, expression: &Expr) -> Outcome<'a> {
        self.expression(expression, &mut Frame { module, owner, locals: Vec::new() })
    }

    /// Calls a type's function, or gives its constant.
    pub fn member(&self, ty: Id, name: &str, arguments: &[Value<'a>]) -> Outcome<'a> {
        let mut members = self.members(ty).iter();
        let found = members.find(|(_, item)| match item {
            ImplItem::Fn(it) => it.sig.ident == name,
            ImplItem::Const(it) => it.ident == name,
            _ => false,
        });
        match found {
            Some((block, ImplItem::Fn(it))) => {
                self.call(block.module, Some(ty), &it.sig, &it.block, arguments)
            }
            Some((block, ImplItem::Const(it))) => self.constant(block.module, Some(ty), &it.expr),
            _ => Err(Stop::Unknown),
        }
    }

    pub fn call(
        &self,
        module: Id,
        owner: Option<Id>,
        signature: &Signature,
        body: &Block,
        arguments: &[Value<'a>],
    ) -> Outcome<'a> {
        let mut frame = Frame { module, owner, locals: Vec::new() };
        for (input, &value) in signature.inputs.iter().zip(arguments) {
            match input {
                FnArg::Receiver(_) => frame.locals.push(("self".to_owned(), value)),
                FnArg::Typed(it) => drop(self.matches(&it.pat, value, &mut frame)?),
            }
        }
        self.block(body, &mut frame)
    }

    fn block(&self, block: &Block, frame: &mut Frame<'a>) -> Outcome<'a> {
        let (mut last, depth) = (number(0), frame.locals.len());
        for statement in &block.stmts {
            match statement {
                Stmt::Expr(it, _) => last = self.expression(it, frame)?,
                Stmt::Macro(it) => last = self.expand(&it.mac, frame)?,
                Stmt::Local(it) => {
                    let pairs = match (&it.pat, &*it.init.as_ref().ok_or(Stop::Unknown)?.expr) {
                        (Pat::Tuple(names), Expr::Tuple(values)) => {
                            names.elems.iter().zip(&values.elems).collect()
                        }
                        pair => vec![pair],
                    };
                    let values = self.all(pairs.iter().map(|pair| pair.1), frame)?;
                    for ((pattern, _), value) in pairs.into_iter().zip(values) {
                        self.matches(pattern, value, frame)?;
                    }
                }
                Stmt::Item(_) => return Err(Stop::Unknown),
            }
        }
        frame.locals.truncate(depth);
        Ok(last)
    }

    fn all<'e>(
        &self,
        list: impl IntoIterator<Item = &'e Expr>,
        frame: &mut Frame<'a>,
    ) -> Result<Vec<Value<'a>>, Stop> {
        list.into_iter().map(|expression| self.expression(expression, frame)).collect()
    }

    fn expression(&self, expression: &Expr, frame: &mut Frame<'a>) -> Outcome<'a> {
        let mut bits = |inner: &Expr| self.expression(inner, frame).map(|value| value.bits);
        Ok(number(match expression {
            Expr::Lit(it) => literal(&it.lit)?,
            Expr::Field(it) if matches!(&it.member, syn::Member::Unnamed(at) if at.index == 0) => {
                bits(&it.base)?
            }
            Expr::Cast(it) => bits(&it.expr)? & largest(&it.ty).unwrap_or(u64::MAX),
            Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => !bits(&it.expr)?,
            Expr::Binary(it) => match (&it.op, bits(&it.left)?) {
                (BinOp::And(_), left) if left & 1 == 0 => 0,
                (BinOp::Or(_), left) if left & 1 == 1 => 1,
                (operator, left) => binary(operator, left, bits(&it.right)?)?,
            },
            Expr::Paren(it) => return self.expression(&it.expr, frame),
            Expr::Block(it) => return self.block(&it.block, frame),
            Expr::Macro(it) => return self.expand(&it.mac, frame),
            Expr::Path(it) => return self.path(&it.path, &[], frame),
            // `!` sets the upper bits of a bool too, so only its lowest counts.
            Expr::If(it) => match (bits(&it.cond)? & 1, &it.else_branch) {
                (1, _) => return self.block(&it.then_branch, frame),
                (_, Some((_, other))) => return self.expression(other, frame),
                (_, None) => 0,
            },
            Expr::Match(it) => {
                let value = self.expression(&it.expr, frame)?;
                for arm in &it.arms {
                    if self.matches(&arm.pat, value, frame)? {
                        return self.expression(&arm.body, frame);
                    }
                }
                return Err(Stop::Unknown);
            }
            Expr::Call(it) => {
                let Expr::Path(function) = &*it.func else { return Err(Stop::Unknown) };
                return self.path(&function.path, &self.all(&it.args, frame)?, frame);
            }
            Expr::MethodCall(it) => {
                let values = self.all([&*it.receiver].into_iter().chain(&it.args), frame)?;
                match (&*it.method.to_string(), &values[..]) {
                    ("wrapping_add", [left, right]) => left.bits.wrapping_add(right.bits),
                    ("bits", [value]) => value.bits,
                    (name, _) => {
                        return self.member(values[0].ty.ok_or(Stop::Unknown)?, name, &values);
                    }
                }
            }
            _ => return Err(Stop::Unknown),
        }))
    }

    /// A variable or a constant, or the call of a function or a constructor.
    fn path(&self, path: &syn::Path, arguments: &[Value<'a>], frame: &Frame<'a>) -> Outcome<'a> {
        let segments = segments(path);
        let (name, parents) = segments.split_last().ok_or(Stop::Unknown)?;
        if let Some(local) =
            frame.locals.iter().rfind(|local| parents.is_empty() && local.0 == *name)
        {
            return Ok(local.1);
        }
        let resolve = |path: &[String]| match path {
            [name] if name == "Self" => frame.owner,
            _ => self.source.resolve(frame.module, path),
        };
        let wrapped = |ty| Ok(Value { ty: Some(ty), ..*arguments.first().ok_or(Stop::Unknown)? });
        if let Some(id) = resolve(&segments) {
            let module = self.source.definitions[id].module;
            return match &self.source.definitions[id].kind {
                Kind::Item(Item::Struct(_)) => wrapped(id),
                Kind::Item(Item::Const(it)) => self.constant(module, None, &it.expr),
                Kind::Item(Item::Fn(it)) => self.call(module, None, &it.sig, &it.block, arguments),
                _ => Err(Stop::Unknown),
            };
        }
        let Some(ty) = resolve(parents).filter(|_| !parents.is_empty()) else {
            return match (parents, name.as_str()) {
                ([integer], "MAX") => largest_named(integer).map(number).ok_or(Stop::Unknown),
                (_, "PhantomData") => Ok(number(0)),
                _ => Err(Stop::Unknown),
            };
        };
        let Kind::Item(Item::Enum(_)) = self.source.definitions[ty].kind else {
            return self.member(ty, name, arguments);
        };
        // A getter gives the field's bits. What they mean to the enum is a fact of its own.
        if name == "from_bits" {
            return wrapped(ty);
        }
        let Some((variant, bits)) = self.variants(ty).find(|it| it.0.ident == name) else {
            return self.member(ty, name, arguments);
        };
        let bits = arguments.first().map_or(bits, |value| value.bits);
        Ok(Value { bits, ty: Some(ty), variant: Some(&variant.ident) })
    }

    fn matches(
        &self,
        pattern: &Pat,
        value: Value<'a>,
        frame: &mut Frame<'a>,
    ) -> Result<bool, Stop> {
        Ok(match pattern {
            Pat::Wild(_) => true,
            Pat::Ident(it) => {
                frame.locals.push((it.ident.to_string(), value));
                true
            }
            Pat::Type(it) => self.matches(&it.pat, value, frame)?,
            Pat::Lit(it) => literal(&it.lit)? == value.bits,
            Pat::Guard(it) => {
                self.matches(&it.pat, value, frame)?
                    && self.expression(&it.guard, frame)?.bits & 1 == 1
            }
            Pat::Or(it) => {
                let mut cases = it.cases.iter().map(|case| self.matches(case, value, frame));
                cases.find(|outcome| *outcome != Ok(false)).unwrap_or(Ok(false))?
            }
            Pat::Range(it) => {
                match self.all(it.start.iter().chain(&it.end).map(|it| &**it), frame)?[..] {
                    [start, end] if matches!(it.limits, syn::RangeLimits::Closed(_)) => {
                        (start.bits..=end.bits).contains(&value.bits)
                    }
                    [start, end] => (start.bits..end.bits).contains(&value.bits),
                    _ => return Err(Stop::Unknown),
                }
            }
            _ => return Err(Stop::Unknown),
        })
    }

    fn expand(&self, call: &syn::Macro, frame: &mut Frame<'a>) -> Outcome<'a> {
        if call.path.is_ident("panic") {
            return Err(Stop::Panic);
        }
        let rewrite = || {
            let mut rest = call.tokens.clone().into_iter();
            let is_comma =
                |it: &TokenTree| matches!(it, TokenTree::Punct(it) if it.as_char() == ',');
            let first: TokenStream = rest.by_ref().take_while(|it| !is_comma(it)).collect();
            let tokens = match &*call.path.segments.last()?.ident.to_string() {
                "cfg" if first.to_string() == "debug_assertions" => quote!(true),
                "matches" => quote!(match #first { #(#rest)* => true, _ => false }),
                "assert" | "debug_assert" => quote!(if #first {} else { panic!() }),
                _ => self.source.macros.expand(call)?,
            };
            syn::parse2(quote!({ #tokens })).ok()
        };
        let mut expansions = self.expansions.borrow_mut();
        let expression = Rc::clone(expansions.entry(call).or_insert_with(|| Rc::new(rewrite())));
        drop(expansions);
        self.expression((*expression).as_ref().ok_or(Stop::Unknown)?, frame)
    }
}

fn literal(literal: &Lit) -> Result<u64, Stop> {
    match literal {
        Lit::Int(it) => it.base10_digits().parse().map_err(|_| Stop::Unknown),
        Lit::Bool(it) => Ok(it.value.into()),
        _ => Err(Stop::Unknown),
    }
}

fn binary(operator: &BinOp, left: u64, right: u64) -> Result<u64, Stop> {
    let result = match operator {
        BinOp::Add(_) => left.checked_add(right),
        BinOp::Sub(_) => left.checked_sub(right),
        BinOp::Mul(_) => left.checked_mul(right),
        BinOp::Div(_) => left.checked_div(right),
        BinOp::Rem(_) => left.checked_rem(right),
        BinOp::Shl(_) => left.checked_shl(right as u32),
        BinOp::Shr(_) => left.checked_shr(right as u32),
        BinOp::BitAnd(_) => Some(left & right),
        BinOp::BitOr(_) => Some(left | right),
        BinOp::BitXor(_) => Some(left ^ right),
        BinOp::And(_) | BinOp::Or(_) => Some(right & 1),
        BinOp::Eq(_) => Some((left == right).into()),
        BinOp::Ne(_) => Some((left != right).into()),
        BinOp::Lt(_) => Some((left < right).into()),
        BinOp::Le(_) => Some((left <= right).into()),
        BinOp::Gt(_) => Some((left > right).into()),
        BinOp::Ge(_) => Some((left >= right).into()),
        _ => return Err(Stop::Unknown),
    };
    result.ok_or(Stop::Panic)
}
