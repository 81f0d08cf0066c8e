//! The command line's words.

use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::fs::Metadata;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  minipl prolog/sudoku.pl                      load a program and open the prompt
  minipl run game.pl -g main                   run a goal once
  minipl query -q 'X #> 3, X #< 6, label([X])' print every answer
  minipl check game.pl                         report errors and warnings
  minipl test tests/                           run query scripts and unit tests

Exit status: 0 success, 1 failure or no answer, 2 an error.";

/// A small, fast Prolog with finite-domain constraints built in.
#[derive(Parser)]
#[command(name = "minipl", version, after_help = EXAMPLES)]
pub struct Arguments {
    /// Files to load before the prompt opens
    pub files: Vec<String>,
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Args)]
pub struct Options {
    /// Follow the ISO standard where it differs from SWI-Prolog
    #[arg(long, global = true)]
    pub iso: bool,
    /// Run everything in the emulator, and compile nothing to native code
    #[arg(long, global = true)]
    pub no_native: bool,
    /// The most memory that the program may use, such as 512M or 4G
    #[arg(long, global = true, value_name = "SIZE", default_value = "2G", value_parser = size)]
    pub memory_limit: usize,
    /// Stop after this long: the whole run, or each query at the prompt and in a test
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// When to colour messages
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

// Only the chosen command's arguments are built, which shortens start-up.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Load files, then open the prompt
    #[command(after_help = "Examples:
  minipl consult family.pl         load a program of your own
  minipl consult prolog/sudoku.pl  load a bundled one")]
    Consult { files: Vec<String> },
    /// Load files, run a goal once, and exit
    #[command(after_help = "Examples:
  minipl run game.pl -g play  run a goal
  minipl run tool.pl -- a b   run its `initialization(main, main)`, with arguments")]
    Run {
        #[arg(required_unless_present = "goal")]
        files: Vec<String>,
        /// The goal, in place of the file's `initialization(Goal, main)`
        #[arg(short, long, allow_hyphen_values = true)]
        goal: Option<String>,
        /// The program's own arguments
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Load files, and print every answer to a query
    #[command(after_help = "Examples:
  minipl query family.pl -q 'parent(X, Y)'         every answer
  minipl query -q 'length(L, N)' --limit 3 --json  the first three, as JSON
  minipl query prolog/queens.pl -q 'queens(6, Q)' --tree queens.svg")]
    Query(Query),
    /// Run the query scripts (.plq) and unit tests under some paths
    #[command(after_help = "Examples:
  minipl test tests/             run every test in a folder
  minipl test --update sums.plq  fill in a script's answers")]
    Test {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Rewrite the scripts' answers
        #[arg(long)]
        update: bool,
    },
    /// Report errors and warnings in files, without running the program
    #[command(after_help = "Examples:
  minipl check game.pl            for people; the status is 2 if there is an error
  minipl check . --deny-warnings  every program in a folder, for CI
  minipl check game.pl --fix      make the edits that are safe
  minipl check game.pl --json     for other tools")]
    Check(Check),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    #[command(after_help = "Examples:
  minipl lsp  the command for an editor to start; docs/editors.md has the set-up")]
    Lsp {
        /// Some editors pass this. There is no other channel
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Solve a FlatZinc file, or register as a solver for MiniZinc
    #[command(after_help = "Examples:
  minipl flatzinc --register         once, so that `minizinc --solver minipl` works
  minipl flatzinc -f -t 8000 a.fzn   the best solution that free search finds in 8 s")]
    Flatzinc(FlatZinc),
    /// Print the script that makes a shell complete minipl's commands
    #[command(after_help = "Examples:
  source <(minipl completions bash)  in ~/.bashrc
  minipl completions fish | source   in config.fish")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Query {
    pub files: Vec<String>,
    /// The query
    #[arg(short, long, allow_hyphen_values = true)]
    pub query: String,
    /// Stop after this many answers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
    /// Print each answer as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// Draw the search: its choices, failures and solutions
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file)]
    pub tree: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    /// The files of one program, in the order in which they load; and folders of programs
    #[arg(required = true)]
    pub paths: Vec<String>,
    /// Print each report as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// Exit with 1 if there is a warning
    #[arg(long)]
    pub deny_warnings: bool,
    /// Make the edits that are safe, and report what is left
    #[arg(long)]
    pub fix: bool,
}

#[derive(Args)]
pub struct FlatZinc {
    /// The file, or - for the standard input
    #[arg(value_name = "FILE.fzn", required_unless_present = "register")]
    pub file: Option<PathBuf>,
    /// Write the solver configuration and library, by default where MiniZinc looks
    #[arg(long, value_name = "FOLDER", conflicts_with = "file")]
    pub register: Option<Option<PathBuf>>,
    /// Print every solution, or each better one when optimising
    #[arg(short, long)]
    pub all_solutions: bool,
    /// Print each better solution when optimising
    #[arg(short, long)]
    pub intermediate: bool,
    /// Stop after this many solutions, or with 0 print all
    #[arg(short = 'n', long = "num-solutions", value_name = "N")]
    pub count: Option<u64>,
    /// Take the search annotations only as a hint
    #[arg(short, long)]
    pub free_search: bool,
    /// Search on this many threads
    #[arg(short = 'p', long = "parallel", value_name = "N", default_value_t = 1)]
    pub threads: u8,
    /// The seed for random choices
    #[arg(short = 'r', long = "random-seed", default_value_t = 0, allow_negative_numbers = true)]
    pub seed: i128,
    /// Print statistics at the end
    #[arg(short, long)]
    pub statistics: bool,
    /// Stop after this long, and print the best solution so far
    #[arg(short = 't')]
    pub milliseconds: Option<u64>,
}

impl Arguments {
    pub fn from_process() -> Arguments {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        if let Some(script) = script_position(&words) {
            // The words after a script are its own, whatever they look like.
            let is_marked = words.get(script + 1).is_some_and(|word| word == "--");
            words.splice(script + 1..script + 1, (!is_marked).then(|| "--".into()));
        }
        Arguments::parse_from(words)
    }
}

/// Where `run`'s first file is, if it starts with `#!` and no goal is given for it.
fn script_position(words: &[OsString]) -> Option<usize> {
    let mut positions = 1..words.len();
    let mut next_plain = || loop {
        let position = positions.next()?;
        match words[position].to_str()? {
            "--memory-limit" | "--time-limit" | "--color" | "-g" | "--goal" => _ = positions.next(),
            flag if flag.starts_with('-') => {}
            _ => return Some(position),
        }
    };
    let file =
        next_plain().filter(|&command| words[command] == "run").and_then(|_| next_plain())?;
    // Looking into a pipe would use up the start of the program.
    let found = std::fs::metadata(&words[file]).ok().filter(|found| found.is_file())?;
    let mut first = Vec::new();
    let opened = std::fs::File::open(&words[file]).ok()?;
    BufReader::new(opened.take(256)).read_until(b'\n', &mut first).ok()?;
    // The system gives a script that it starts a name with a folder in it.
    let was_started = is_executable(&found)
        && String::from_utf8_lossy(&first).contains("minipl")
        && words[file].as_encoded_bytes().contains(&b'/');
    let has_goal = words.get(file + 1).is_some_and(|word| word == "-g") && words.len() > file + 2;
    (first.starts_with(b"#!") && (was_started || !has_goal)).then_some(file)
}

#[cfg(unix)]
fn is_executable(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "minipl", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn size(text: &str) -> Result<usize, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    match bytes.map_err(|_| "write a number and K, M or G, as in 512M")? {
        ..0x10_0000 => Err("the least is 1M".into()),
        bytes => Ok(usize::try_from(bytes).unwrap_or(usize::MAX).min(usize::MAX / 4)),
    }
}

/// Any other name is likelier to be the program's, which must not be written over.
fn svg_file(text: &str) -> Result<PathBuf, String> {
    let is_svg = text.to_ascii_lowercase().ends_with(".svg");
    is_svg.then(|| text.into()).ok_or("the name must end in .svg".into())
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|seconds| *seconds > 0.0);
    seconds
        .map(|seconds: f64| Duration::from_secs_f64(seconds.min(1e9)))
        .ok_or("write a positive number of seconds".into())
}
