//! `init_data_bss` leaves poisoned RAM exactly as a plain byte loop does.

#![no_std]
#![no_main]

mod host;

/// Room for the longest range at any alignment, with untouched bytes on both sides.
const SIZE: usize = 256;
const MARGIN: usize = 16;

#[repr(align(16))]
struct Aligned([u8; SIZE]);

/// No byte is 0, and none equals the poison at any offset.
const fn pattern(from: u8) -> [u8; SIZE] {
    let mut bytes = [0; SIZE];
    let mut index = 0;
    while index < SIZE {
        bytes[index] = from + (index % 127) as u8;
        index += 1;
    }
    bytes
}

static ROM: Aligned = Aligned(pattern(1));
const POISON: [u8; SIZE] = pattern(128);
static mut RAM: Aligned = Aligned([0; SIZE]);

#[unsafe(no_mangle)]
static mut __INIT_TABLE: [usize; 16] = [0; 16];
#[unsafe(no_mangle)]
static mut __ZERO_TABLE: [usize; 16] = [0; 16];

#[derive(Clone, Copy, Debug)]
enum Source {
    Rom(usize),
    Ram(usize),
}

/// Copies are destination, source and length; zeroes are start and end. All count from the start of
/// their buffer.
fn check(copies: &[(usize, Source, usize)], zeroes: &[(usize, usize)]) {
    let ram = &raw mut RAM as usize;
    let mut expected = POISON;
    // Words past the count would fault if they were taken for entries.
    let (mut init_table, mut zero_table) = ([usize::MAX - 64; 16], [usize::MAX - 64; 16]);
    (init_table[0], zero_table[0]) = (copies.len(), zeroes.len());
    for (entry, &(to, source, length)) in init_table[1..].chunks_exact_mut(3).zip(copies) {
        let from = match source {
            Source::Rom(from) => ROM.0.as_ptr() as usize + from,
            Source::Ram(from) => ram + from,
        };
        entry.copy_from_slice(&[ram + to, from, from + length]);
        for index in 0..length {
            expected[to + index] = match source {
                Source::Rom(from) => ROM.0[from + index],
                Source::Ram(from) => expected[from + index],
            };
        }
    }
    init_table[1 + 3 * copies.len()..].iter_mut().zip(0..).for_each(|(word, n)| *word += n);
    zero_table[1 + 2 * zeroes.len()..].iter_mut().zip(0..).for_each(|(word, n)| *word += n);
    for (entry, &(start, end)) in zero_table[1..].chunks_exact_mut(2).zip(zeroes) {
        entry.copy_from_slice(&[ram + start, ram + end]);
        (start..end).for_each(|index| expected[index] = 0);
    }
    // SAFETY: the tables name only these buffers, which nothing else uses.
    let found = unsafe {
        (RAM, __INIT_TABLE, __ZERO_TABLE) = (Aligned(POISON), init_table, zero_table);
        pac::init_data_bss();
        RAM.0
    };
    assert!(found == expected, "wrong for {copies:?} and {zeroes:?}");
}

#[cortex_m_rt::entry]
fn main() -> ! {
    check(&[], &[]);
    // Past two rounds of the widest loop, with every remainder.
    for length in 0..=200 {
        for to in MARGIN..MARGIN + 4 {
            (0..4).for_each(|from| check(&[(to, Source::Rom(from), length)], &[]));
            check(&[], &[(to, to + length)]);
        }
    }
    // A source that the copy itself overwrites, from either side.
    for from in 40..=120 {
        check(&[(80, Source::Ram(from), 100)], &[]);
    }
    // Copies run in order, zeroing comes last, and an empty entry does not end a table.
    check(
        &[
            (3, Source::Rom(7), 90),
            (120, Source::Rom(0), 0),
            (50, Source::Rom(101), 70),
            (160, Source::Ram(44), 65),
            (255, Source::Rom(255), 1),
        ],
        &[(60, 67), (0, 0), (229, 250), (9, 10)],
    );
    // A range that ends before it starts is empty.
    check(&[], &[(100, 20), (30, 40)]);
    host::pass()
}
