//! Solves a sudoku that is a Rust value: `cargo run --example sudoku`.

const RULES: &str = "
    sudoku(Rows) :-
        append(Rows, Cells), Cells ins 1..9, transpose(Rows, Columns),
        maplist(all_distinct, Rows), maplist(all_distinct, Columns),
        boxes(Rows), labeling([ff], Cells).
    boxes([]).
    boxes([As, Bs, Cs | Rows]) :- band(As, Bs, Cs), boxes(Rows).
    band([], [], []).
    band([A,B,C|As], [D,E,F|Bs], [G,H,I|Cs]) :- all_distinct([A,B,C,D,E,F,G,H,I]), band(As, Bs, Cs).
";
const PUZZLE: &str =
    "...26.7.1 68..7..9. 19...45.. 82.1...4. ..46.29.. .5...3.28 ..93...74 .4..5..36 7.3.18...";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cells = |row: &str| row.chars().map(|cell| cell.to_digit(10)).collect();
    let grid: Vec<Vec<Option<u32>>> = PUZZLE.split(' ').map(cells).collect();

    let mut machine = minipl::Machine::new();
    machine.consult_text(RULES)?;
    let answer = machine.query("sudoku(Rows)").bind("Rows", grid).once()?.ok_or("no solution")?;
    for row in answer.get::<Vec<Vec<u8>>>("Rows")? {
        println!("{row:?}");
    }
    Ok(())
}
