#!/usr/bin/env python3
"""Times the language server from an edit to its reports, and watches its memory. Linux only.

Usage: benches/editor/edits.py target/release/minipl [--clauses N] [--edits N]
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

# Five clauses: facts, a grammar rule, and rules with closures, arithmetic and a format.
GROUP = """\
%!  total{n}(+Items, -Total) is det.
%   Adds up the prices.
total{n}(Items, Total) :-
    maplist(price{n}, Items, Prices),
    foldl([P, A, B]>>(B is A + P), Prices, 0, Total).
price{n}(tea, {n}).
price{n}(cake, 7).
order{n}([Item|Items]) --> [Item], {{ price{n}(Item, _) }}, order{before}(Items).
show{n}(Items) :-
    total{before}(Items, Total),
    (   Total mod 2 =:= 0
    ->  format("~w: ~d~n", [Items, Total])
    ;   show{before}(Items)
    ).

"""
# What is typed, a key at a time. On the way it has syntax errors, singletons and an unknown call.
TYPED = "check(Order) :- totl1(Order, Sum), Sum > 3."


class Server:
    def __init__(self, binary: str) -> None:
        self.process = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, params: object, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def ask(self, method: str, params: object) -> Any:
        self.send(method, params, id=1)
        return self.receive()["result"]

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9


def measure(binary: str, folder: Path, clauses: int, edits: int) -> None:
    program = "".join(GROUP.format(n=n, before=max(n - 1, 0)) for n in range(clauses // 5))
    uri = (folder / "shop.pl").as_uri()
    server = Server(binary)
    server.ask("initialize", {"capabilities": {}, "rootUri": folder.as_uri()})
    server.send("textDocument/didOpen", {"textDocument": {"uri": uri, "version": 0, "text": program}})
    assert server.receive()["params"]["diagnostics"] == []
    waits, work, memory = [], [], []
    for version in range(1, edits + 1):
        typed = TYPED[: 1 + version % len(TYPED)]
        document = {"uri": uri, "version": version}
        start, cpu = time.perf_counter(), server.cpu_seconds()
        server.send(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": program + typed}]}
        )
        reports = server.receive()["params"]
        waits.append(1000 * (time.perf_counter() - start))
        work.append(1000 * (server.cpu_seconds() - cpu))
        assert reports["version"] == version and reports["diagnostics"]
        # An editor asks for more than reports, and that must not leak either.
        if version % 10 == 0:
            server.ask("textDocument/semanticTokens/full", {"textDocument": document})
            server.ask(
                "textDocument/hover", {"textDocument": document, "position": {"line": 2, "character": 1}}
            )
        memory.append(server.resident_mib())
    server.ask("shutdown", None)
    server.send("exit", None)
    server.process.wait()

    print(f"{clauses} clauses, {len(program) // 1024} KiB, {edits} edits")
    for name, times in [("edit to reports", waits), ("of which processor time", work)]:
        middle, high = statistics.median(times), statistics.quantiles(times, n=100)[98]
        print(f"{name}: median {middle:.0f} ms, 99th percentile {high:.0f} ms, most {max(times):.0f} ms")
    tenth = max(edits // 10, 1)
    peaks = (max(memory[start : start + tenth]) for start in range(0, edits, tenth))
    print("most resident MiB, in each tenth of the edits:", *(f"{peak:.1f}" for peak in peaks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--clauses", type=int, default=5000)
    parser.add_argument("--edits", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(arguments.binary, Path(folder), arguments.clauses, arguments.edits)


if __name__ == "__main__":
    main()
