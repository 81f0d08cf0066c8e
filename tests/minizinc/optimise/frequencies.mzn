% Give transmitters the narrowest band of channels, with neighbours kept some channels apart.
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Transmitter = 1..32;
array[Transmitter] of var 0..60: channel;
constraint forall(s, t in Transmitter where s < t /\ scatter(31 * s + t, 1, 100) <= 50)(
  abs(channel[s] - channel[t]) >= scatter(17 * t + s, 1, 4));
solve :: int_search(channel, dom_w_deg, indomain_min) minimize max(channel);
