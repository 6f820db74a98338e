// Making elements. A string is always text: nothing here can turn one into markup.

export type Child = Node | string | null | false;
type Attributes = Record<string, string | number | boolean | null>;

const SVG = "http://www.w3.org/2000/svg";

export function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== null && child !== false);
}

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

export function button(
  attributes: Attributes,
  onClick: () => unknown,
  ...children: Child[]
): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => void onClick());
  return element;
}

/** Only for a picture that Rec has drawn, in which it has escaped every label. */
export function drawnPicture(text: string): SVGSVGElement {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  return document.adoptNode(parsed) as unknown as SVGSVGElement;
}

/** Words in which backquotes mark code, as in reports and help. */
export function prose(text: string): Child[] {
  const parts = text.split(/`([^`\n]+)`/);
  return parts.map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `07_lists.rec` is "Lists". */
export function titleOf(fileName: string): string {
  const words = fileName.replace(/^(.*\/)?(\d+_)?|\.rec$/g, "").replaceAll("_", " ");
  return capitalized(words);
}

/** It is removed when it closes. */
export function showDialog(attributes: Attributes, ...children: Child[]): HTMLDialogElement {
  const dialog = html("dialog", attributes, ...children);
  dialog.addEventListener("close", () => {
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
