import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";

const SHAPES = new Set(["g", "path", "circle", "text", "title"]);
const ATTRIBUTES = ["class", "d", "x", "y", "cx", "cy", "r"];

/**
 * The engine's picture is copied shape by shape, so nothing in it can act, and it takes the page's
 * colours. As an image it would lose the tips that show each branch's whole goal.
 */
export function SearchTreeView({ svg, summary }: { svg: string; summary: string }) {
  return useMemo(() => {
    const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const size = attributesOf(root, ["width", "height", "viewBox"]);
    return (
      <svg class="search-tree" role="img" aria-label={`Search tree: ${summary}`} {...size}>
        {Array.from(root.children)
          .filter(({ localName }) => localName !== "title")
          .map(copy)}
      </svg>
    );
  }, [svg, summary]);
}

function copy(node: Node): ComponentChild {
  if (!(node instanceof Element)) return node.textContent;
  if (!SHAPES.has(node.localName)) return null;
  return h(node.localName, attributesOf(node, ATTRIBUTES), Array.from(node.childNodes, copy));
}

function attributesOf(element: Element, names: string[]): Record<string, string | null> {
  return Object.fromEntries(names.map((name) => [name, element.getAttribute(name)]));
}
