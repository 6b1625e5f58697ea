//! Turns byte offsets into lines and columns, in constant time even on one huge line.

use crate::base::source::Origin;

const STEP: usize = 128;

pub struct Lines<'a> {
    text: &'a str,
    /// The origin of every `STEP`th byte's character.
    marks: Vec<Origin>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut marks = vec![Origin { line: 1, column: 1 }];
        for step in 0..text.len() / STEP {
            marks.push(advance(marks[step], text, step * STEP, (step + 1) * STEP));
        }
        Self { text, marks }
    }

    pub fn origin(&self, offset: usize) -> Origin {
        let offset = offset.min(self.text.len());
        advance(self.marks[offset / STEP], self.text, offset / STEP * STEP, offset)
    }
}

fn advance(mut origin: Origin, text: &str, from: usize, to: usize) -> Origin {
    let boundary = |mut offset| {
        while !text.is_char_boundary(offset) {
            offset -= 1;
        }
        offset
    };
    let mut rest = &text[boundary(from)..boundary(to)];
    while let Some((_, after)) = rest.split_once('\n') {
        origin = Origin { line: origin.line + 1, column: 1 };
        rest = after;
    }
    origin.column += rest.chars().count() as u32;
    origin
}

#[cfg(test)]
mod tests {
    use super::Lines;
    use crate::base::text::origin_of;

    #[test]
    fn agrees_with_counting_from_the_start() {
        let text = format!("a\n\n{}\nµ€\r\n{}", "€x".repeat(200), "line\n".repeat(60));
        let lines = Lines::new(&text);
        for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
            assert_eq!(lines.origin(offset), origin_of(&text, offset), "at byte {offset}");
        }
    }
}
