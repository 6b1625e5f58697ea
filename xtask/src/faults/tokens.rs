//! Generated Rust as words with their places, which an edit of one number needs.
//!
//! syn would give places only with a feature of proc-macro2 that slows pacsmith, which shares it.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Names, numbers and single marks, without comments, strings and attributes. The index of a tuple
/// keeps its dot, so that it is no number.
pub fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut attribute_depth) = (Vec::new(), 0, 0);
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(first) = code[start..].chars().next() {
        let rest = &code[start..];
        let word_from =
            |at: usize| rest[at..].find(|c| !is_in_word(c)).map_or(rest.len(), |it| at + it);
        let is_tuple_index = first == '.'
            && !code[..start].ends_with('.')
            && rest[1..].starts_with(|c: char| c.is_ascii_digit());
        let (length, is_kept) = match first {
            '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
            '"' => (string_length(rest), false),
            '#' if rest.starts_with("#[") || rest.starts_with("#![") => {
                attribute_depth = 1;
                (rest.find('[').unwrap_or(0) + 1, false)
            }
            '[' | ']' if attribute_depth > 0 => {
                attribute_depth += if first == '[' { 1 } else { -1 };
                (1, false)
            }
            _ if is_tuple_index || is_in_word(first) => (word_from(1), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if is_kept && attribute_depth == 0 {
            tokens.push(Token { text: &rest[..length], start });
        }
        start += length;
    }
    tokens
}

fn string_length(string: &str) -> usize {
    let mut is_escaped = true;
    let is_end = |c: char| {
        let is_end = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    };
    string.find(is_end).map_or(string.len(), |at| at + 1)
}

/// An item, or a member of an `impl`.
#[derive(Clone, Copy)]
pub struct Item<'i>(pub &'i [Token<'i>]);

/// Each ends with a `;` or a `}` that is inside no bracket.
pub fn items<'i>(tokens: &'i [Token<'i>]) -> Vec<Item<'i>> {
    let mut depth = 0;
    let ends = |token: &Token| {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth == 0 && [";", "}"].contains(&token.text)
    };
    tokens.split_inclusive(ends).map(Item).collect()
}

impl<'i> Item<'i> {
    /// The text of a token, which is empty where there is none.
    pub fn word(&self, at: usize) -> &'i str {
        self.0.get(at).map_or("", |token| token.text)
    }

    /// Where these tokens first stand in a row.
    pub fn find(&self, words: &[&str]) -> Option<usize> {
        self.0
            .windows(words.len())
            .position(|it| it.iter().map(|it| it.text).eq(words.iter().copied()))
    }

    /// Its keyword or macro, and what it defines or is about: `("fn", "stat")`, `("value", "Stat")`.
    pub fn head(&self) -> (&'i str, &'i str) {
        let head = &self.0[..self.find(&["{"]).unwrap_or(self.0.len())];
        let first = |keywords: &[&str]| head.iter().position(|it| keywords.contains(&it.text));
        match (first(&["fn", "enum", "struct", "impl", "mod"]), first(&["const", "static"])) {
            _ if self.word(1) == "!" => (self.word(0), self.word(3)),
            (Some(at), _) if self.word(at) == "impl" => ("impl", self.word(head.len() - 1)),
            (Some(at), None) | (None, Some(at)) => (self.word(at), self.word(at + 1)),
            // `const fn`, or a static whose type is a function.
            (Some(keyword), Some(constant)) => {
                let at = if keyword == constant + 1 || self.word(constant + 2) != ":" {
                    keyword
                } else {
                    constant
                };
                (self.word(at), self.word(at + 1))
            }
            (None, None) => ("", ""),
        }
    }

    /// What stands between its braces.
    pub fn body(&self) -> &'i [Token<'i>] {
        self.find(&["{"]).map_or(&[], |at| &self.0[at + 1..self.0.len() - 1])
    }

    /// The place and the value of each of its numbers.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, u64)> + use<'i> {
        self.0.iter().enumerate().filter_map(|(at, token)| Some((at, number(token.text)?)))
    }

    /// The tokens of the statement that holds the one at this place.
    pub fn statement(&self, at: usize) -> Self {
        let first = self.0[..at].iter().rposition(|it| it.text == ";");
        let first = first.or(self.find(&["{"])).map_or(0, |before| before + 1);
        let length = self.0[at..].iter().position(|it| it.text == ";");
        Self(&self.0[first.min(at)..length.map_or(self.0.len(), |length| at + length)])
    }
}

pub fn number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(&digits.replace('_', ""), 16).ok(),
        None => text.parse().ok(),
    }
}
