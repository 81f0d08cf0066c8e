% Division, remainders and powers of negative numbers, and a divisor that may be zero.
var -7..7: a;
var -3..3: b;
var 0..3: exponent;
var -7..7: quotient = a div b;
var -3..3: remainder = a mod b;
var -27..27: power = [1, b, pow(b, 2), pow(b, 3)][exponent + 1];
constraint abs(quotient - remainder) <= max(power, 1);
constraint min([a, power, a * b]) < 0;
solve satisfy;
