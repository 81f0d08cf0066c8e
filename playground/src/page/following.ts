import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * Props for a box that scrolls to whatever is newest, until the visitor scrolls back. It follows again
 * once they reach the end, or `occasion` changes.
 */
export function useFollowing(occasion: string) {
  const ref = useRef<HTMLDivElement>(null);
  const state = useRef({ isFollowing: true, top: 0, occasion }).current;

  useLayoutEffect(() => {
    const box = ref.current;
    if (state.occasion !== occasion) Object.assign(state, { isFollowing: true, occasion });
    if (!box || !state.isFollowing) return;
    const last = box.lastElementChild;
    const isReadFromTop = last instanceof HTMLElement && "readFromTop" in last.dataset;
    box.scrollTop = isReadFromTop ? last.offsetTop - 8 : box.scrollHeight;
    state.top = box.scrollTop;
  });

  const onScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
    state.isFollowing = isAtEnd || Math.abs(box.scrollTop - state.top) < 8;
  };
  return { ref, onScroll };
}
