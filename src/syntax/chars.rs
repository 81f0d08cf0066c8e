//! The classes of characters that tokens are made of.

/// White space. A byte order mark counts, since joining files leaves them in the middle;
/// and so does the Ctrl-Z that ends a DOS file.
#[inline]
pub fn is_layout(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\x1a')
}

/// Whether the character can continue a name or a variable.
#[inline]
pub fn is_alphanumeric(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

#[inline]
pub fn starts_variable(character: char) -> bool {
    character == '_' || character.is_uppercase() && unicode_ident::is_xid_start(character)
}

/// Letters of scripts that have no case start names, as lower-case letters do.
#[inline]
pub fn starts_name(character: char) -> bool {
    unicode_ident::is_xid_start(character) && !character.is_uppercase()
}

/// Whether the character joins its like in a name such as `=..`.
#[inline]
pub fn is_symbol(character: char) -> bool {
    match character {
        '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' => true,
        '<' | '=' | '>' | '?' | '@' | '\\' | '^' | '~' => true,
        '\0'..='\x7f' => false,
        _ => {
            !(is_alphanumeric(character)
                || is_invisible(character)
                || is_curly_quote(character)
                || is_dash(character))
        }
    }
}

/// Whether the character leaves no mark, so that quoted text shows it as an escape.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || is_layout(character) && character != ' '
        || matches!(character, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

pub(super) fn is_curly_quote(character: char) -> bool {
    matches!(character, '\u{2018}'..='\u{201f}')
}

pub(super) fn is_dash(character: char) -> bool {
    matches!(character, '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// Whether `text` reads as one variable.
pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(starts_variable) && text.chars().all(is_alphanumeric)
}
