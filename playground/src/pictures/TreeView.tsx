import { layOut, type Tree, type TreeNode, widthOf } from "./tree";

/** In pixels. */
const CHARACTER = 8;
const LEVEL = 46;
const BOX = 24;
/** A tree shrinks this far to fit, and then scrolls. */
const LEAST_SCALE = 0.75;

export function TreeView({ tree: { name, value } }: { tree: Tree }) {
  const root = layOut(value);
  const width = root.width * CHARACTER;
  const height = (root.height - 1) * LEVEL + BOX + 2;
  return (
    <svg
      class="tree"
      role="img"
      aria-label={`${name} as a tree`}
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      style={{ minWidth: `${width * LEAST_SCALE}px` }}
    >
      <Subtree node={root} x={width / 2} y={1} />
    </svg>
  );
}

/** `x` is the middle of the node, and `y` its top. */
function Subtree({ node, x, y }: { node: TreeNode; x: number; y: number }) {
  const { label, kind, children } = node;
  const width = (label.length + 2) * CHARACTER;
  const middle = y + (BOX + LEVEL) / 2;
  const left = x - (widthOf(children) * CHARACTER) / 2;
  return (
    <>
      <g class={children.length > 0 ? "branch" : `leaf token-${kind}`}>
        <rect x={x - width / 2} y={y} width={width} height={BOX} rx="7" />
        <text x={x} y={y + 16}>
          {label}
        </text>
      </g>
      {children.map((child, index) => {
        const at = left + (widthOf(children.slice(0, index)) + child.width / 2) * CHARACTER;
        return (
          <>
            <path d={`M${x} ${y + BOX}C${x} ${middle} ${at} ${middle} ${at} ${y + LEVEL}`} />
            <Subtree node={child} x={at} y={y + LEVEL} />
          </>
        );
      })}
    </>
  );
}
