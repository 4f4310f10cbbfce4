/**
 * Runs in the page. Lists the text and controls that overflow the window horizontally, or that an ancestor clips.
 * A name and a subtitle may end in an ellipsis, and the log and a dialog may scroll.
 */
export function findClippedContent() {
  const CLIPPABLE_SELECTOR = 'bdi, a.clipped, .chart-pin, .play-title .clipped, .spoken, .log, dialog';
  const violations = new Set();
  const getParent = (node) => node.parentElement ?? node.getRootNode().host;

  function checkBox(element, box, label) {
    if (box.width === 0) return;
    // A line box is taller than its glyphs.
    const tolerance = box.height * 0.2;
    for (let parent = element; parent && parent !== document.body; parent = getParent(parent)) {
      if (
        getComputedStyle(parent).overflow === 'visible' &&
        !parent.matches('.card, .panel, .arena, .button')
      )
        continue;
      const { left, right, top, bottom, width } = parent.getBoundingClientRect();
      if (width <= 1 || parent.matches(CLIPPABLE_SELECTOR)) return;
      const isInside =
        box.left > left - 1 &&
        box.right < right + 1 &&
        box.top + tolerance > top &&
        box.bottom - tolerance < bottom;
      if (!isInside) violations.add(`"${label}" overflows ${parent.localName}.${parent.className}`);
    }
    if (box.left < -1 || box.right > innerWidth + 1) violations.add(`"${label}" overflows the window`);
  }

  function visitChildren(parent) {
    for (const node of parent.childNodes) {
      if (node instanceof Text && node.data.trim()) {
        const range = new Range();
        range.selectNodeContents(node);
        for (const box of range.getClientRects()) checkBox(getParent(node), box, node.data.slice(0, 40));
      } else if (
        node instanceof HTMLElement &&
        !node.matches('noscript, details:not([open]) > :not(summary)')
      ) {
        if (node.matches('button, .button, .legend'))
          checkBox(getParent(node), node.getBoundingClientRect(), node.className);
        visitChildren(node.shadowRoot ?? node);
      }
    }
  }

  visitChildren(document.body);
  return [...violations];
}
