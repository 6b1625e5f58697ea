//! Runs the sequence on the mock chip.

mod sequence;

fn main() {
    let chip = pac::mock::Chip::new();
    let (read, write) = (|at| chip.read_at(at), |at, bits| chip.write_at(at, bits));
    // SAFETY: the mock takes no interrupt by itself.
    unsafe { sequence::run(read, write, |text| print!("{text}")) };
}
