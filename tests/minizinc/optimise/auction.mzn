% Accept the bids that bring in the most, selling no lot twice.
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Bid = 1..90;
set of int: Lot = 1..40;
array[Bid] of set of Lot: wanted = [{scatter(7 * b + k, 1, card(Lot)) | k in 1..scatter(b, 2, 5)} | b in Bid];
array[Bid] of int: offer = [10 * card(wanted[b]) + scatter(1000 + b, 0, 15) | b in Bid];
array[Bid] of var bool: accepted;
constraint forall(l in Lot)(sum(b in Bid where l in wanted[b])(accepted[b]) <= 1);
solve :: bool_search(accepted, input_order, indomain_max) maximize sum(b in Bid)(offer[b] * accepted[b]);
