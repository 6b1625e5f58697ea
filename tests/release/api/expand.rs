//! Expands a crate's own `macro_rules!`, so that the guard sees their items and not their use.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

#[derive(Default)]
pub struct Macros(BTreeMap<String, Vec<Rule>>);

/// A pattern and its body.
type Rule = (Vec<Piece>, Vec<Piece>);

/// A part of a rule's pattern or of its body.
enum Piece {
    Token(TokenTree),
    Group(Delimiter, Vec<Piece>),
    /// `$name`, and in a pattern its kind.
    Variable(String, String),
    /// `$(…)*`, with its separator.
    Repeat(Vec<Piece>, Option<TokenTree>),
}

#[derive(Default)]
struct Matched {
    variables: Vec<(String, Vec<TokenTree>)>,
    /// The rounds of each repetition.
    repeats: Vec<Vec<Matched>>,
}

impl Macros {
    pub fn define(&mut self, name: &Ident, rules: TokenStream) {
        let groups = Vec::from_iter(rules.into_iter().filter_map(|token| match token {
            TokenTree::Group(group) => Some(group.stream()),
            _ => None,
        }));
        let rule = |it: &[TokenStream]| (pieces(it[0].clone(), true), pieces(it[1].clone(), false));
        self.0.insert(name.to_string(), groups.chunks(2).map(rule).collect());
    }

    /// `None` for another crate's macro.
    pub fn expand(&self, call: &syn::Macro) -> Option<TokenStream> {
        let name = call.path.segments.last()?.ident.to_string();
        let input = Vec::from_iter(call.tokens.clone());
        for (pattern, body) in self.0.get(&name)? {
            let mut matched = Matched::default();
            if take(pattern, &input, &mut matched).is_some_and(<[_]>::is_empty) {
                let mut output = Vec::new();
                transcribe(body, &[&matched], &mut output);
                return Some(output.into_iter().collect());
            }
        }
        panic!("the guard finds no rule for {name}!({})", call.tokens)
    }
}

fn is_punct(token: &TokenTree, any: &str) -> bool {
    matches!(token, TokenTree::Punct(punct) if any.contains(punct.as_char()))
}

fn pieces(tokens: TokenStream, is_pattern: bool) -> Vec<Piece> {
    let (mut tokens, mut all) = (tokens.into_iter(), Vec::new());
    while let Some(token) = tokens.next() {
        all.push(match token {
            TokenTree::Group(it) => Piece::Group(it.delimiter(), pieces(it.stream(), is_pattern)),
            _ if !is_punct(&token, "$") => Piece::Token(token),
            _ => match tokens.next().unwrap() {
                TokenTree::Group(it) => {
                    let separator = tokens.next().filter(|token| !is_punct(token, "*+?"));
                    if separator.is_some() {
                        tokens.next();
                    }
                    Piece::Repeat(pieces(it.stream(), is_pattern), separator)
                }
                name if name.to_string() == "crate" => Piece::Token(name),
                name => {
                    let kind =
                        if is_pattern { tokens.nth(1).unwrap().to_string() } else { String::new() };
                    Piece::Variable(name.to_string(), kind)
                }
            },
        });
    }
    all
}

/// Matches the start of `input`, and gives the rest of it.
fn take<'a>(
    pattern: &[Piece],
    mut input: &'a [TokenTree],
    matched: &mut Matched,
) -> Option<&'a [TokenTree]> {
    for piece in pattern {
        let length = match (piece, input.first()) {
            (Piece::Repeat(inner, separator), _) => {
                let (mut rounds, mut next) = (Vec::new(), Some(input));
                while let Some(start) = next {
                    let mut round = Matched::default();
                    let Some(rest) = take(inner, start, &mut round) else { break };
                    rounds.push(round);
                    input = rest;
                    next = match separator {
                        Some(it) => {
                            take(&[Piece::Token(it.clone())], rest, &mut Matched::default())
                        }
                        None => Some(rest),
                    };
                }
                matched.repeats.push(rounds);
                0
            }
            (Piece::Token(wanted), Some(token)) if wanted.to_string() == token.to_string() => 1,
            (Piece::Group(delimiter, inner), Some(TokenTree::Group(it)))
                if it.delimiter() == *delimiter =>
            {
                take(inner, &Vec::from_iter(it.stream()), matched)
                    .filter(|rest| rest.is_empty())?;
                1
            }
            (Piece::Variable(name, kind), Some(_)) => {
                let length = fragment_length(kind, input).filter(|&length| length > 0)?;
                let mut tokens = input[..length].to_vec();
                if kind == "expr" && length > 1 {
                    tokens = vec![
                        Group::new(Delimiter::Parenthesis, tokens.into_iter().collect()).into(),
                    ];
                }
                matched.variables.push((name.clone(), tokens));
                length
            }
            _ => return None,
        };
        input = &input[length..];
    }
    Some(input)
}

fn fragment_length(kind: &str, input: &[TokenTree]) -> Option<usize> {
    match (kind, &input[0]) {
        ("tt" | "block", _)
        | ("ident", TokenTree::Ident(_))
        | ("literal", TokenTree::Literal(_)) => Some(1),
        ("literal", TokenTree::Ident(it)) if it == "true" || it == "false" => Some(1),
        ("ident" | "literal", _) => None,
        // A type or an expression runs to the next separator.
        _ => {
            let mut depth = 0;
            let is_end = |at: &usize| {
                let token = &input[*at];
                if kind != "expr" {
                    depth += i32::from(is_punct(token, "<")) - i32::from(is_punct(token, ">"));
                }
                let is_arrow =
                    is_punct(token, "=") && input.get(at + 1).is_some_and(|it| is_punct(it, ">"));
                depth <= 0 && (is_arrow || is_punct(token, ",;"))
            };
            Some((0..input.len()).find(is_end).unwrap_or(input.len()))
        }
    }
}

/// `scopes` are the whole match and the current round of each repetition, the innermost last.
fn transcribe(body: &[Piece], scopes: &[&Matched], output: &mut Vec<TokenTree>) {
    for piece in body {
        match piece {
            Piece::Token(token) => output.push(token.clone()),
            Piece::Group(delimiter, inner) => {
                let mut tokens = Vec::new();
                transcribe(inner, scopes, &mut tokens);
                output.push(Group::new(*delimiter, tokens.into_iter().collect()).into());
            }
            Piece::Variable(name, _) => {
                let mut variables = scopes.iter().rev().flat_map(|scope| &scope.variables);
                output.extend(variables.find(|it| it.0 == *name).expect(name).1.iter().cloned());
            }
            Piece::Repeat(inner, separator) => {
                let mut repeats = scopes.iter().rev().flat_map(|scope| &scope.repeats);
                let rounds = repeats.find(|rounds| rounds.iter().any(|round| uses(inner, round)));
                for (at, round) in rounds.into_iter().flatten().enumerate() {
                    output.extend(separator.clone().filter(|_| at > 0));
                    transcribe(inner, &[scopes, &[round]].concat(), output);
                }
            }
        }
    }
}

fn uses(body: &[Piece], round: &Matched) -> bool {
    body.iter().any(|piece| match piece {
        Piece::Token(_) => false,
        Piece::Variable(name, _) => round.variables.iter().any(|it| it.0 == *name),
        Piece::Group(_, inner) => uses(inner, round),
        Piece::Repeat(inner, _) => {
            uses(inner, round) || round.repeats.iter().flatten().any(|it| uses(inner, it))
        }
    })
}
