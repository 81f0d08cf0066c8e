//! The macro that declares builtins.

/// Declares a file's `BUILTINS`. Each is named by an identifier or a string, and may be declared
/// once for each arity. The types of its arguments, which implement
/// [`Argument`](crate::builtins::arguments::Argument), raise the standard errors from left to
/// right, and its doc comment is what `help/1` shows.
///
/// One that calls an argument says so after its doc comment, as in `#[meta = "0 ? 0"]`.
///
/// A body gives `Result<bool>`, and then it runs in line. One that is declared `-> Flow` gives
/// `Result<Flow>`, and may hand back a goal or leave a choice point.
///
/// ```text
/// builtins! {
///     /// `Length` is the number of characters in `Text`.
///     fn atom_length(machine, text: Text, length: Out<Natural>) {
///         Ok(machine.unify(length.term, Cell::size(text.chars().count())))
///     }
/// }
/// ```
macro_rules! builtins {
    ($(
        $(#[doc = $doc:literal])*
        $(#[meta = $meta:literal])?
        fn $name:tt($machine:ident $(, $argument:ident: $type:ty)* $(,)?) $(-> $flow:ident)?
        $body:block
    )*) => {
        pub const BUILTINS: &[$crate::machine::Builtin] = &[$(
            $crate::machine::Builtin {
                name: builtins!(@name $name),
                arity: <[&str]>::len(&[$(stringify!($argument)),*]),
                arguments: concat!($(stringify!($argument), " "),*),
                meta: concat!($($meta)?),
                doc: concat!($($doc, "\n"),*),
                run: builtins!(@run $($flow)?)(|$machine, arguments| {
                    let &[$($argument),*] = arguments else { unreachable!("the arity is fixed") };
                    $(let $argument: $type =
                        $crate::builtins::arguments::Argument::fetch($machine, $argument)?;)*
                    $body
                }),
            },
        )*];
    };
    (@name $name:ident) => { stringify!($name) };
    (@name $name:literal) => { $name };
    (@run) => { $crate::machine::Run::Deterministic };
    (@run Flow) => { $crate::machine::Run::Control };
}
