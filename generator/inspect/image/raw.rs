//! Telling a raw binary, which has no mark of its own, from a file of some other kind.

use std::path::Path;

use crate::diagnostic::{Error, Result};

/// `vouched` says that the user has called the file a raw binary, by giving its address.
pub fn recognise(path: &Path, bytes: &[u8], vouched: bool) -> Result<()> {
    let Some(head) = bytes.first_chunk::<16>() else {
        let length = crate::text::count(bytes.len(), "byte");
        return Err(Error::new(format!("the file is empty or truncated: it has {length}")));
    };
    let [stack, _, nmi, hard_fault] =
        std::array::from_fn(|index| u32::from_le_bytes(head.as_chunks().0[index]));
    // Either sign is enough, so that an image with a faulty vector is still audited.
    let has_stack = stack % 4 == 0 && (0x0200_0000..0x4000_0000).contains(&stack);
    let has_handlers = nmi & hard_fault & 1 == 1 && nmi.abs_diff(hard_fault) < 1 << 21;
    let is_blank = head.iter().all(|&byte| byte == 0 || byte == 0xFF);
    let is_text = head.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let is_named_so = path.extension().is_some_and(|name| name.eq_ignore_ascii_case("bin"));
    let is_likely = match is_named_so {
        true => has_stack || has_handlers || is_blank,
        false => has_stack && has_handlers,
    };
    if vouched || (is_likely && !is_text) {
        return Ok(());
    }
    let message = "this is not a firmware image: it is no ELF, Intel HEX or S-record file, \
        and it does not begin with a Cortex-M vector table";
    Err(Error::new(message).help("if it is a raw binary, give its address with `--base`"))
}
