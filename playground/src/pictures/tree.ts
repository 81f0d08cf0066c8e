import type { Binding, Value } from "../engine/protocol";
import { shortened } from "../words";

const MOST_NODES = 300;
const MOST_CHILDREN = 30;

export interface Tree {
  kind: "tree";
  name: string;
  likely: boolean;
  size: number;
  value: Value;
}

export interface TreeNode {
  label: string;
  kind: Value["kind"] | "more";
  children: TreeNode[];
  /** Of the whole subtree, in characters. */
  width: number;
  /** In levels. */
  height: number;
}

export function treeOf({ name, value }: Binding): Tree | null {
  if (!value || childrenOf(value).length === 0) return null;
  const isBranching = (term: Value) => term.kind === "compound" && term.items.length > 1;
  const likely =
    value.kind === "compound" &&
    /^\w/.test(value.name) &&
    value.text.length < 200 &&
    value.items.some(isBranching);
  return { kind: "tree", name, likely, size: Math.min(value.text.length, MOST_NODES), value };
}

function childrenOf(value: Value): Value[] {
  return "items" in value ? value.items : [];
}

/** Level by level, so that what is left out of a large term is its deepest parts. */
export function layOut(root: Value): TreeNode {
  const opened = new Set<Value>();
  const queue = [root];
  for (const value of queue) {
    const children = childrenOf(value).slice(0, MOST_CHILDREN);
    if (queue.length + children.length > MOST_NODES) break;
    opened.add(value);
    queue.push(...children);
  }
  const visit = (value: Value): TreeNode => {
    const all = childrenOf(value);
    const children = opened.has(value) ? all.slice(0, MOST_CHILDREN).map(visit) : [];
    if (children.length < all.length) children.push(nodeOf("…", "more", []));
    const label = value.kind === "compound" ? value.name : all.length > 0 ? "[ ]" : value.text;
    return nodeOf(shortened(label, 24), value.kind, children);
  };
  return visit(root);
}

function nodeOf(label: string, kind: TreeNode["kind"], children: TreeNode[]): TreeNode {
  const width = Math.max(label.length + 3, widthOf(children));
  const height = 1 + Math.max(0, ...children.map((child) => child.height));
  return { label, kind, children, width, height };
}

export function widthOf(nodes: TreeNode[]): number {
  return nodes.reduce((sum, { width }) => sum + width, 0);
}
