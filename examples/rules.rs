//! Rules in Prolog over data that stays in Rust: `cargo run --example rules`.

use minipl::{Error, Machine};
use std::collections::HashMap;

const RULES: &str = "
    :- table needs/2.
    needs(Package, Other) :- imports(Package, Others), member(Other, Others).
    needs(Package, Other) :- needs(Package, Between), needs(Between, Other).
";

fn main() -> Result<(), Error> {
    let imports = HashMap::from([
        ("shop", vec!["cart", "log"]),
        ("cart", vec!["prices", "log"]),
        ("prices", vec!["cart"]),
    ]);

    let mut machine = Machine::new();
    machine.define("imports", 2, move |call| {
        let package: String = call.get(0)?;
        let Some(others) = imports.get(&*package) else { return Ok(false) };
        call.unify(1, others);
        Ok(true)
    })?;
    machine.consult_text(RULES)?;

    for answer in machine.query("needs(Package, Other)").bind("Package", "shop") {
        println!("shop needs {}", answer?.get::<String>("Other")?);
    }
    Ok(())
}
