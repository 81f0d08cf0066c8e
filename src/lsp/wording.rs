//! Descriptions as an editor shows them. What the program's writer typed is never taken as Markdown.

use crate::analysis::{Description, Home, width};
use serde_json::{Value, json};

fn content(value: String, is_markdown: bool) -> Value {
    json!({"kind": if is_markdown { "markdown" } else { "plaintext" }, "value": value})
}

/// A block that nothing within it can end.
fn fenced(code: &str) -> String {
    let longest = code.split(|next| next != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}prolog\n{code}\n{fence}")
}

/// What the predicate does, without how it is called.
pub fn text(description: &Description, takes_markdown: bool) -> Value {
    content(
        description.text.clone(),
        takes_markdown && !matches!(description.home, Home::Program(_)),
    )
}

/// How each is called, where it comes from, and what it does.
pub fn whole(descriptions: &[Description], is_markdown: bool) -> Value {
    let part = |Description { usage, text, home, .. }: &Description| {
        let mut code = match home {
            Home::Program(None) => usage.clone(),
            Home::Program(Some(file)) => format!("{usage}  % {file}"),
            Home::Library(name) => format!("{usage}  % library({name})"),
            Home::BuiltIn => format!("{usage}  % built in"),
        };
        match home {
            _ if !is_markdown => format!("{code}\n\n{text}").trim_end().into(),
            Home::Program(_) => {
                code.extend(text.lines().map(|line| format!("\n% {line}")));
                fenced(&code)
            }
            _ => format!("{}\n{text}", fenced(&code)),
        }
    };
    content(descriptions.iter().map(part).collect::<Vec<String>>().join("\n\n"), is_markdown)
}

pub fn signature(description: &Description, takes_markdown: bool) -> Value {
    let Description { name, arguments, .. } = description;
    let mut start = width(name) + 1;
    let parameter = |argument: &String| {
        let range = [start, start + width(argument)];
        start = range[1] + width(", ");
        json!({"label": range})
    };
    json!({
        "label": format!("{name}({})", arguments.join(", ")),
        "parameters": arguments.iter().map(parameter).collect::<Value>(),
        "documentation": text(description, takes_markdown),
    })
}
