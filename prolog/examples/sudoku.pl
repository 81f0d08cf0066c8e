% Another path to the sudoku solver.

:- ensure_loaded('../sudoku').
