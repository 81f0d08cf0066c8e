//! The shape of the emulator's loop.
//!
//! Instructions run faster if each ends with its own copy of the jump to the next. LLVM makes such
//! copies, but only of a block that at most 16 others lead to. So the ways round the loop meet in a
//! few lanes first: it copies the jump into each lane, and then each lane into its ways.
//!
//! `black_box(())` is no instruction at all, and only keeps LLVM from merging or dropping a block.

/// Repeats `$body`, which goes round by `$again!()`, or on a rare path by `$rarely!()`.
macro_rules! dispatch_loop {
    ($again:ident, $rarely:ident, $body:block) => {
        'round: loop {
            dispatch_loop!(@ 'round, 'rare 'a 'b 'c 'd 'e 'f 'g 'h 'i 'j 'k 'l, {
                macro_rules! $rarely {
                    () => { break 'rare };
                }
                macro_rules! $again {
                    () => {{
                        std::hint::black_box(());
                        match const { line!() % 12 } {
                            0 => break 'a, 1 => break 'b, 2 => break 'c, 3 => break 'd,
                            4 => break 'e, 5 => break 'f, 6 => break 'g, 7 => break 'h,
                            8 => break 'i, 9 => break 'j, 10 => break 'k, _ => break 'l,
                        }
                    }};
                }
                $body
            })
        }
    };
    (@ $round:lifetime, $lane:lifetime $($lanes:lifetime)*, $body:block) => {{
        $lane: {
            dispatch_loop!(@ $round, $($lanes)*, $body)
        }
        // A shorter lane would be dissolved before the jump got there.
        std::hint::black_box(());
        std::hint::black_box(());
        std::hint::black_box(());
        continue $round;
    }};
    (@ $round:lifetime, , $body:block) => { $body };
}

pub(super) use dispatch_loop;
