//! minipl's MiniZinc library. Each file takes the place of the standard one of its name.

macro_rules! files {
    ($($stem:literal)*) => {
        &[$((concat!($stem, ".mzn"), include_str!(concat!("library/", $stem, ".mzn")))),*]
    };
}

/// The name and the text of each file.
pub const LIBRARY: &[(&str, &str)] = files! {
    "fzn_all_different_int" "fzn_alldifferent_except" "fzn_circuit" "fzn_cumulative" "fzn_diffn"
    "fzn_diffn_nonstrict" "fzn_disjunctive" "fzn_disjunctive_strict" "fzn_global_cardinality"
    "fzn_global_cardinality_low_up" "fzn_inverse" "fzn_lex_less_bool" "fzn_lex_less_int"
    "fzn_lex_lesseq_bool" "fzn_lex_lesseq_int" "fzn_regular" "fzn_regular_set" "fzn_subcircuit"
    "fzn_table_bool" "fzn_table_int" "fzn_value_precede_int" "minipl" "redefinitions-2.0"
    "redefinitions"
};
