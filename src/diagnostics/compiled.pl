% The doc comments of the goals that the compiler translates itself.

%!  true is det.
%   Succeeds.

%!  fail is failure.
%!  false is failure.
%   Fails.

%!  ! is det.
%   The cut. It commits to this clause, and to the choices made since the clause was entered.

%!  ','(:First, :Second) is nondet.
%   First holds, and then Second does.

%!  ;(:Either, :Or) is nondet.
%!  '|'(:Either, :Or) is nondet.
%   Either holds, or else Or does.

%!  ->(:If, :Then) is nondet.
%   In `( If -> Then ; Else )`, calls Then for the first solution of If, or Else if there is none.

%!  *->(:If, :Then) is nondet.
%   In `( If *-> Then ; Else )`, calls Then for every solution of If, or Else if there is none.

%!  \+(:Goal) is semidet.
%!  not(:Goal) is semidet.
%   Goal has no solution. Nothing is bound.

%!  call(:Goal, ...) is nondet.
%   Calls Goal, with any further arguments added to its own.

%!  once(:Goal) is semidet.
%   Gives the first solution of Goal only.

%!  ignore(:Goal) is det.
%   Calls Goal once, and succeeds even if it fails.

%!  forall(:Condition, :Action) is semidet.
%   Action holds for every solution of Condition. Nothing is bound.

%!  findall(?Template, :Goal, -List) is det.
%   List has a copy of Template for each solution of Goal, in order.

%!  findall(?Template, :Goal, -List, ?Tail) is det.
%   Like findall/3, with List ending in Tail.

%!  =(?Left, ?Right) is semidet.
%   Unifies the two terms. Nothing is computed: for that there is is/2.

%!  \=(@Left, @Right) is semidet.
%   The two terms do not unify as they are now. dif/2 also holds for what they become.

%!  is(?Number, +Expression) is semidet.
%   Number is the value of the arithmetic Expression, whose variables must all be bound.

%!  =:=(+Left, +Right) is semidet.
%   The two arithmetic expressions have equal values.

%!  =\=(+Left, +Right) is semidet.
%   The two arithmetic expressions have different values.

%!  <(+Left, +Right) is semidet.
%!  =<(+Left, +Right) is semidet.
%!  >(+Left, +Right) is semidet.
%!  >=(+Left, +Right) is semidet.
%   Compares the values of two arithmetic expressions.

%!  ==(@Left, @Right) is semidet.
%   The two terms are identical. Nothing is bound or computed.

%!  \==(@Left, @Right) is semidet.
%   The two terms are not identical.

%!  @<(@Left, @Right) is semidet.
%!  @=<(@Left, @Right) is semidet.
%!  @>(@Left, @Right) is semidet.
%!  @>=(@Left, @Right) is semidet.
%   Compares two terms in the standard order, which is alphabetical for atoms.

%!  var(@Term) is semidet.
%   Term is an unbound variable.

%!  nonvar(@Term) is semidet.
%   Term is not an unbound variable.

%!  atom(@Term) is semidet.
%   Term is an atom.

%!  number(@Term) is semidet.
%   Term is an integer or a float.

%!  integer(@Term) is semidet.
%   Term is an integer.

%!  float(@Term) is semidet.
%   Term is a float.

%!  atomic(@Term) is semidet.
%   Term is an atom, a number or a string.

%!  compound(@Term) is semidet.
%   Term has a name and arguments.

%!  callable(@Term) is semidet.
%   Term is an atom or a compound term.
