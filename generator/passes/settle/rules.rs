//! The mistakes that settling mends or refuses.

crate::input::svd::read::define_rules! {
    ADDRESS_OVERFLOW = "address-overflow":
        "An address lies past 4 GiB, on a Cortex-M or in a peripheral that begins below that. It \
         would wrap around to other hardware, so no crate is generated.";
    ZERO_SIZE_REGISTER = "zero-size-register":
        "A register has size 0, so the width to access it with is unknown and no crate is \
         generated.";
    ODD_REGISTER_SIZE = "odd-register-size":
        "A register is not 8, 16, 32 or 64 bits wide. It is accessed at the next such width if \
         that touches no other register, and is otherwise left out.";
    MISALIGNED_REGISTER = "misaligned-register":
        "A register's address is not a multiple of its size, so no single load or store can reach \
         it. It is left out.";
    RESET_TOO_WIDE = "reset-too-wide":
        "A reset value has bits that its register does not have. They are cut off.";
    ACCESS_CONFLICT = "access-conflict":
        "A field may be read or written although its register may not. The field is believed, and \
         the register allows that too.";
    ZERO_WIDTH_FIELD = "zero-width-field":
        "A field's width is 0 or missing, so its bits are unknown and no crate is generated.";
    FIELD_OUTSIDE_REGISTER = "field-outside-register":
        "A field has bits that its register does not have, and is left out. If reading or writing \
         the bits that do exist has a side effect, no crate is generated.";
    RESERVED_FIELD = "reserved-field":
        "A field named RESERVED or RSVD only fills a gap. It is left out, and its bits are treated \
         like any others that no field covers.";
    IMPOSSIBLE_WRITE_RANGE = "impossible-write-range":
        "A <writeConstraint> allows no value that its field can hold. It is ignored.";
    ENUM_VALUE_TOO_WIDE = "enum-value-too-wide":
        "An enumerated value does not fit its field. It is left out.";
    DUPLICATE_ENUM_VALUE = "duplicate-enum-value":
        "Two enumerated values of a field have the same bits. The name that sorts first is kept, \
         unless it is a placeholder such as RESERVED.";
    OVERLAPPING_ENUMS = "overlapping-enums":
        "A field has more than one set of enumerated values for reading, or for writing. They are \
         merged.";
    REPEATED_INTERRUPT = "repeated-interrupt":
        "A peripheral lists one interrupt twice. The entries are merged, as are those of \
         peripherals that share an interrupt, which is no mistake.";
    INTERRUPT_ALIAS = "interrupt-alias":
        "One interrupt number has several names, but it can have only one handler. The longest \
         name is kept.";
    INTERRUPT_CONFLICT = "interrupt-conflict":
        "One interrupt name has several numbers. Each gets its number as a suffix, such as \
         `_IRQ5`, so that no handler goes to the wrong one.";
    INTERRUPT_NUMBER = "interrupt-number":
        "An interrupt's number is above 65535, which no interrupt controller has. It is left out.";
}

/// What to do about a finding that stops the run.
pub fn help(rule: &str) -> &'static str {
    match rule {
        ADDRESS_OVERFLOW => "correct its address or stride, in the SVD or with a fix file",
        ZERO_SIZE_REGISTER => "give its size or remove it, in the SVD or with a fix file",
        _ => "give its bits or remove it, in the SVD or with a fix file",
    }
}
