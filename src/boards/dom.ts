type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;
/** A string is inserted as text, never parsed as HTML. */
type Child = Node | string | false | undefined;

export function createHtml<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return populateElement(document.createElement(tag), attributes, children);
}

export function createSvg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return populateElement(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** An undefined value removes the attribute. */
export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/** Prevents an event that a board has handled from scrolling the page or triggering the app's shortcuts. */
export function consumeEvent(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function isShortcut({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}

export const ARROW_STEPS: Readonly<Record<string, readonly [x: number, y: number] | undefined>> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

function populateElement<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  setAttributes(element, attributes);
  for (const child of children) if (child) element.append(child);
  return element;
}
