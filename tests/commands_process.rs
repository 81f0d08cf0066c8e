//! What a program does to its process: shell commands, the working folder, and goals at the end.
#![cfg(unix)]

mod support;

use support::{run, run_with};

#[test]
fn halt_goals_run_however_the_program_ends() {
    let program = ":- at_halt(write(c)).\n:- at_halt(write(d)).\n\
        prepare :- at_halt(write(b)), at_halt(write(a)).\n";
    for (ending, status) in [("true", 0), ("fail", 1), ("throw(x)", 2), ("halt(7)", 7)] {
        let ran = run(program, &format!("prepare, {ending}"));
        assert_eq!((ran.status, &*ran.stdout), (status, "abcd"), "{ending}");
    }
}

#[test]
fn a_halt_goal_that_goes_wrong_is_reported_and_the_next_runs() {
    let ran = run("", "at_halt(write(last)), at_halt(fail), at_halt(throw(oops))");
    assert_eq!((ran.status, &*ran.stdout), (0, "last"));
    assert!(ran.stderr.contains("oops") && ran.stderr.contains("at_halt/1"), "{}", ran.stderr);
}

#[test]
fn a_command_follows_the_output_and_sees_the_programs_environment() {
    let goal = "write(a), setenv('SAMPLE', b), shell('printf $SAMPLE'), shell('exit 3', S), \
        write(S), \\+ shell('exit 1'), unsetenv('HOME'), shell('test -z \"$HOME\"')";
    let ran = run("", goal);
    assert_eq!((ran.status, &*ran.stdout), (0, "ab3"), "{}", ran.stderr);
}

#[test]
fn a_command_stays_out_of_json_answers() {
    let ran = run_with(&[], &["query", "--json", "-q", "shell('echo hello')"], "");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("{\"bindings\":{},\"residual\":[]}\n", "hello\n"));
}

#[test]
fn a_time_limit_ends_a_command() {
    let goal = "catch(call_with_time_limit(0.05, shell('exec sleep 1000')), E, write(E))";
    assert_eq!(run("", goal).stdout, "time_limit_exceeded");
}

#[test]
fn check_runs_no_command_and_no_halt_goal() {
    let program = ":- at_halt(shell('echo late')).\n:- shell('echo early').\n";
    let ran = run_with(&[("case.pl", program)], &["check", "case.pl"], "");
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (0, "", ""));
}

#[test]
fn files_are_found_from_the_new_working_folder() {
    let goal = "working_directory(Old, inner), consult(fact), fact, \
        working_directory(New, New), atom_concat(Old, Step, New), write(Step)";
    let ran = run_with(&[("inner/fact.pl", "fact.\n")], &["run", "-g", goal], "");
    assert_eq!((ran.status, &*ran.stdout), (0, "inner/"), "{}", ran.stderr);
}

/// The status and the standard output of a shell command, in which `$0` is `minipl`.
fn shell(command: &str) -> (i32, String) {
    let (folder, mut shell) = (tempfile::tempdir().unwrap(), std::process::Command::new("sh"));
    shell.args(["-c", command, env!("CARGO_BIN_EXE_minipl")]).current_dir(&folder);
    let ran = support::finish(&mut shell, "");
    (ran.status, ran.stdout)
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_an_error_whatever_caused_the_flush() {
    for cause in ["shell(true)", "write(user_error, x)", "sleep(0)"] {
        assert_eq!(
            shell(&format!("\"$0\" run -g 'write(a), {cause}' > /dev/full")).0,
            2,
            "{cause}"
        );
        let goal = format!("open(\"/dev/full\", write, S), write(S, a), {cause}");
        assert_eq!(shell(&format!("\"$0\" run -g '{goal}'")).0, 2, "{cause}");
    }
}

#[test]
fn a_closed_pipe_on_standard_error_is_no_success() {
    let command = "{ \"$0\" run -g 'repeat, write(user_error, x), fail' 2>&1; echo $? > s; } | head -c 1; cat s";
    assert_eq!(shell(command).1, "x2\n");
}

#[test]
fn redirected_output_does_not_wait_for_the_end() {
    use std::io::BufRead;
    let mut command = support::minipl(support::ROOT);
    command.args(["run", "--time-limit", "60", "-g", "writeln(hello), repeat, fail"]);
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let line = std::io::BufReader::new(child.stdout.take().unwrap()).lines().next();
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!((&*line.unwrap().unwrap(), is_running), ("hello", true));
}

#[test]
fn an_interrupted_run_cleans_up_and_dies_by_the_signal() {
    use std::os::unix::process::ExitStatusExt;
    let goal = "call_cleanup((shell('kill -INT $PPID'), repeat, fail), write(cleaned))";
    let output = support::minipl(support::ROOT).args(["run", "-g", goal]).output().unwrap();
    assert_eq!((output.status.signal(), &*output.stdout), (Some(2), &b"cleaned"[..]));
}

#[test]
fn a_script_that_the_system_starts_gets_every_word() {
    let command = "printf '#!%s run\\n:- initialization(main, main).\\nmain(A) :- print(A).\\n' \"$0\" > s.pl; \
        chmod +x s.pl; ./s.pl -g x; \"$0\" run s.pl -g 'write(goal)'";
    assert_eq!(shell(command), (0, "['-g',x]goal".into()));
}
