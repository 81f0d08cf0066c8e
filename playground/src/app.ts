// The parts that the page is a view of. The engine comes first, to start its download.

import { Editors } from "./editor/editors";
import { Analyser } from "./engine/analyser";
import { Runner } from "./engine/runner";
import { Notices } from "./notices";
import { Runs } from "./run/runs";
import { Address } from "./work/address";
import { Desk } from "./work/desk";
import { Files } from "./work/files";

const runner = new Runner();
const analyser = new Analyser();

export const notices = new Notices();
export const desk = new Desk(notices);
export const address = new Address(desk, notices);
export const files = new Files(desk, notices, analyser);
export const runs = new Runs(runner, desk);
export const editors = new Editors(desk, runs, analyser);
