//! Where a pattern means one thing to PCRE and another to the crate, it is spelled out.

const WORD: &str = "0-9A-Za-z_";

/// `flags` has the letters of Perl's flags, `A` for anchored, `D` for a `$` that matches only at
/// the very end, and `u` for `\d`, `\s`, `\w` and `\b` that know more than ASCII.
pub fn translate(pattern: &str, flags: &str) -> String {
    let (mut out, mut rest, mut in_class) = (String::new(), pattern, false);
    let (mut is_multiline, is_ascii) = (flags.contains('m'), !flags.contains('u'));
    while let Some(next) = take(&mut rest) {
        match next {
            '\\' => match take(&mut rest) {
                Some('Q') => {
                    let literal;
                    (literal, rest) = rest.split_once("\\E").unwrap_or((rest, ""));
                    out.extend(literal.chars().map(exactly));
                }
                Some('g') if !rest.starts_with(['<', '\'']) => {
                    let group;
                    (group, rest) = match rest.strip_prefix('{') {
                        Some(inner) => inner.split_once('}').unwrap_or(("", rest)),
                        None => {
                            rest.split_at(rest.find(|it| !is_in_number(it)).unwrap_or(rest.len()))
                        }
                    };
                    out.extend([r"\k<", group, ">"]);
                }
                Some(letter) => out += &escape(letter, in_class, is_ascii),
                None => out.push('\\'),
            },
            '[' if !in_class => {
                in_class = true;
                out.push('[');
                for (mark, spelling) in [('^', "^"), (']', "\\]")] {
                    if let Some(after) = rest.strip_prefix(mark) {
                        rest = after;
                        out += spelling;
                    }
                }
            }
            '[' if rest.starts_with(':') && rest.contains(":]") => {
                let name;
                (name, rest) = rest.split_once(":]").unwrap_or_default();
                out.extend(["[", name, ":]"]);
            }
            '(' if !in_class && let Some((group, after)) = recursion(rest) => {
                out.extend([r"\g<", group, ">"]);
                rest = after;
            }
            '[' | '&' | '~' | ' ' | '#' if in_class => out += &exactly(next),
            '-' if in_class && out.ends_with('-') => out += &exactly(next),
            '$' if !in_class && !is_multiline && !flags.contains('D') => out += r"(?=\n?\z)",
            _ => {
                if let Some(inner) = rest.strip_prefix('?').filter(|_| next == '(' && !in_class) {
                    let set = inner.chars().take_while(|&flag| "imsxU".contains(flag));
                    is_multiline |= set.into_iter().any(|flag| flag == 'm');
                }
                in_class &= next != ']';
                out.push(next);
            }
        }
    }
    let inline: String = flags.chars().filter(|&flag| "imsxU".contains(flag)).collect();
    let inline = if inline.is_empty() { inline } else { format!("(?{inline})") };
    // The pattern may end in a comment.
    let end = if flags.contains('x') { "\n" } else { "" };
    if flags.contains('A') { format!(r"{inline}\G(?:{out}{end})") } else { inline + &out }
}

/// The group that `(?R)`, `(?1)` or `(?&name)` calls, given what follows its `(`, and the rest.
fn recursion(text: &str) -> Option<(&str, &str)> {
    let (inner, rest) = text.strip_prefix('?')?.split_once(')')?;
    let is_number = !inner.is_empty() && inner.chars().all(is_in_number);
    let group = if inner == "R" { Some("0") } else { inner.strip_prefix('&') };
    Some((group.or(is_number.then_some(inner))?, rest))
}

fn is_in_number(character: char) -> bool {
    character.is_ascii_digit() || matches!(character, '+' | '-')
}

fn take(text: &mut &str) -> Option<char> {
    text.chars().next().inspect(|first| *text = &text[first.len_utf8()..])
}

fn exactly(character: char) -> String {
    format!("\\x{{{:x}}}", character as u32)
}

fn escape(letter: char, in_class: bool, is_ascii: bool) -> String {
    let members = match letter {
        'd' | 'D' if is_ascii => "0-9",
        'w' | 'W' if is_ascii => WORD,
        's' | 'S' if is_ascii => r"\t-\r\x20",
        'h' | 'H' => r"\t\p{Zs}",
        'v' | 'V' => r"\n-\r\x{85}\x{2028}\x{2029}",
        'b' if in_class => return exactly('\x08'),
        'b' if is_ascii => {
            return format!("(?:(?<![{WORD}])(?=[{WORD}])|(?<=[{WORD}])(?![{WORD}]))");
        }
        'B' if is_ascii => {
            return format!("(?:(?<=[{WORD}])(?=[{WORD}])|(?<![{WORD}])(?![{WORD}]))");
        }
        'Z' => return r"(?=\n?\z)".into(),
        _ if letter.is_ascii_alphanumeric() => return format!("\\{letter}"),
        _ => return exactly(letter),
    };
    format!("[{}{members}]", if letter.is_uppercase() { "^" } else { "" })
}
