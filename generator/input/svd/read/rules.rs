//! What the reader reports and goes on from. What it cannot go on from is an error without a rule.

/// Defines a constant for each rule's id, and `RULES`, which lists the ids with their explanations.
macro_rules! rules {
    ($($constant:ident = $id:literal: $explanation:literal;)*) => {
        $(pub const $constant: &str = $id;)*
        /// The id and the explanation of each rule that this stage reports under.
        pub const RULES: &[(&str, &str)] = &[$(($id, $explanation)),*];
    };
}
pub(crate) use rules;

rules! {
    GUESSED_ENCODING = "guessed-encoding":
        "The file is not valid UTF-8 and declares no other encoding. It is read as Windows-1252, \
         so characters outside ASCII may be wrong.";
    INVALID_CHARACTER = "invalid-character":
        "The file holds a control character, a lone `&` or an HTML entity, none of which XML \
         allows. A control character is read as a space, and the others as HTML reads them.";
    UNKNOWN_TAG = "unknown-tag":
        "A tag or attribute is not part of the format at this place, and is not close to one that \
         is. It is ignored.";
    MISPLACED_TAG = "misplaced-tag":
        "A tag stands where the format does not allow it. It is read where its meaning is plain, \
         and the message says how.";
    REPEATED_TAG = "repeated-tag":
        "A description is given twice, and the first is used; or one <interrupt> holds several, \
         and each is read.";
    STRAY_TEXT = "stray-text":
        "Text stands between tags, where it has no meaning. It is ignored.";
    LEADING_ZERO = "leading-zero":
        "A number such as 010 is decimal in an SVD, but its author may have meant octal, binary \
         or hexadecimal.";
    NEGATIVE_INTERRUPT = "negative-interrupt":
        "Negative numbers belong to the core's own exceptions, which are not interrupts of the \
         device. The entry is left out.";
    MALFORMED_ENUM_VALUE = "malformed-enum-value":
        "An enumerated value needs a name, and either a value or the set's only <isDefault>. One \
         that has both names only its value; any other is left out.";
    PACK_MEMORY = "pack-memory":
        "A memory region in the pack's .pdsc is empty, is another view of a region, or is neither \
         flash nor RAM. It is left out of the memory map.";
}
