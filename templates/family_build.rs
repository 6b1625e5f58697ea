//! Puts the chosen chip's linker scripts where the linker finds them.

fn main() {
    let chips: &[(bool, fn())] = &[
        // @CHIPS@
    ];
    match Vec::from_iter(chips.iter().filter(|(is_chosen, _)| *is_chosen))[..] {
        [(_, only)] => only(),
        _ => println!("cargo::error=turn on the feature of exactly one chip: @CHOICES@"),
    }
}
