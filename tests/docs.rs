//! Runs the examples in `README.md` and `docs/*.md`. Each page has a folder of its own, and its
//! fenced blocks are taken from top to bottom:
//!
//! - A block that opens with ```` ```prolog file=NAME ```` is saved there as NAME.
//! - A block of `?- ` queries is run by `minipl test`, in a fresh machine that has loaded the `.pl`
//!   file which the page showed last. So errors are `error: Formal`, and messages are not seen.
//! - In a block that starts with `$ ` and runs `minipl`, each `$ ` line is run by `sh`. The lines under it are
//!   its standard output and standard error, as a terminal mixes them. Any `?- ` queries among
//!   them are its input, so this is how to show a message at the prompt. Blank lines do not
//!   count, and a line of `...` stands for any lines.
//! - A block that opens with ```` ```text no-run ```` is left alone: for keys pressed, or times.
#![cfg(unix)]

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::{ROOT, finish, minipl};

/// Unlike the example programs, this is not in the binary.
const DATA: &str = "prolog/data/ward.csv";

struct Block {
    /// Where its fence opens, from 1.
    line: usize,
    /// The words after the fence.
    marks: Vec<String>,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut lines, mut blocks) = (page.lines().zip(1..), Vec::new());
    while let Some((opening, line)) = lines.next() {
        let Some((indent, marks)) = opening.split_once("```") else { continue };
        if indent.trim().is_empty() && !marks.contains('`') {
            let inside = lines.by_ref().map(|(text, _)| text.strip_prefix(indent).unwrap_or(text));
            let text = inside.take_while(|text| *text != "```").flat_map(|text| [text, "\n"]);
            let marks = marks.split_whitespace().map(String::from).collect();
            blocks.push(Block { line, marks, text: text.collect() });
        }
    }
    blocks
}

/// What a page has set up so far.
struct Reader {
    folder: tempfile::TempDir,
    program: Option<String>,
    examples_run: usize,
}

impl Reader {
    fn new() -> Reader {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join(DATA).parent().unwrap()).unwrap();
        fs::copy(Path::new(ROOT).join(DATA), folder.path().join(DATA)).unwrap();
        Reader { folder, program: None, examples_run: 0 }
    }

    /// Gives a complaint for each example that is wrong.
    fn follow(&mut self, page: &str) -> Vec<String> {
        let complaint =
            |block: Block| Some(format!("{}: {}", block.line, self.take(&block).err()?));
        blocks(page).into_iter().filter_map(complaint).collect()
    }

    fn take(&mut self, Block { marks, text, .. }: &Block) -> Result<(), String> {
        if let Some(name) = marks.iter().find_map(|mark| mark.strip_prefix("file=")) {
            fs::write(self.folder.path().join(name), text).unwrap();
            self.program = name.ends_with(".pl").then(|| name.into()).or(self.program.take());
            return Ok(());
        }
        let first = text.lines().find(|line| !line.is_empty() && !line.starts_with('%'));
        match first.filter(|_| !marks.iter().any(|mark| mark == "no-run")) {
            Some(line) if line.starts_with("?- ") => self.ask(text),
            Some(line) if line.starts_with("$ ") && text.contains("minipl") => {
                format!("\n{text}").split("\n$ ").skip(1).try_for_each(|part| self.run(part))
            }
            _ => Ok(()),
        }
    }

    fn ask(&mut self, transcript: &str) -> Result<(), String> {
        self.examples_run += 1;
        let loading = self.program.iter().map(|name| format!("?- consult('{name}').\ntrue.\n\n"));
        let script = loading.collect::<String>() + transcript;
        fs::write(self.folder.path().join("page.plq"), script).unwrap();
        let ran = finish(minipl(&self.folder).args(["test", "page.plq"]), "");
        fs::remove_file(self.folder.path().join("page.plq")).unwrap();
        if ran.status == 0 { Ok(()) } else { Err(ran.stderr) }
    }

    /// `transcript` is a command line, and what the page shows under it.
    fn run(&mut self, transcript: &str) -> Result<(), String> {
        self.examples_run += 1;
        let (command, shown) = transcript.split_once('\n').unwrap_or((transcript, ""));
        let (mut typed, mut expected) = (String::new(), Vec::new());
        for line in filled_lines(shown) {
            match line.strip_prefix("?- ").or(line.strip_prefix("|    ")) {
                Some(query) => typed.extend([query, "\n"]),
                None => expected.push(line),
            }
        }
        let binaries = Path::new(env!("CARGO_BIN_EXE_minipl")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("PATH=\"$1:$PATH\"; exec 2>&1; {command}"), "sh"]).arg(binaries);
        let printed = finish(shell.current_dir(&self.folder), &typed).stdout;
        if fits(&expected, &filled_lines(&printed)) {
            return Ok(());
        }
        Err(format!("the page shows\n$ {transcript}\nbut the command prints\n{printed}"))
    }
}

fn filled_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

fn pages() -> Vec<PathBuf> {
    let manual = Path::new(ROOT).join("docs").read_dir().unwrap();
    let manual = manual.map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    manual.chain([Path::new(ROOT).join("README.md")]).collect()
}

#[test]
fn every_example_gives_what_its_page_shows() {
    let (mut complaints, mut examples_run) = (Vec::new(), 0);
    for page in pages() {
        let mut reader = Reader::new();
        let found = reader.follow(&fs::read_to_string(&page).unwrap());
        complaints.extend(found.iter().map(|complaint| format!("{}:{complaint}", page.display())));
        examples_run += reader.examples_run;
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n\n"));
    assert!(examples_run >= 4, "only {examples_run} examples were found");
}

#[test]
fn a_wrong_example_is_noticed() {
    let page = |answer: &str| {
        format!(
            "```prolog file=n.pl\nn(1).\n```\n```text\n?- n(X).\n{answer}\n```\n\
             ```text\n$ minipl n.pl\n?- n(X).\n{answer}\n?- m.\nerror: unknown predicate `m/0`\n\
             ...\n```\n```text no-run\n?- n(X).\nX = 3.\n```\n"
        )
    };
    assert_eq!(Reader::new().follow(&page("X = 1.")), [""; 0]);
    assert_eq!(Reader::new().follow(&page("X = 2.")).len(), 2);
}
