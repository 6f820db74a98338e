// Search in the manual and the reference, by sections.

import MiniSearch from "minisearch";
import { pages } from "virtual:manual";
import { counted, html } from "../dom";

const MOST_FOUND = 30;
const EXCERPT = 180;

interface Section {
  id: number;
  address: string;
  page: string;
  heading: string;
  /** Of a built-in. */
  name: string;
  text: string;
}

function readSections(): Section[] {
  const sections: Section[] = [];
  for (const page of pages) {
    for (const block of new DOMParser().parseFromString(page.html, "text/html").body.children) {
      const text = block.textContent;
      const last = sections.at(-1);
      if (/^H\d$/.test(block.tagName)) {
        const name = block.querySelector("code") ? (/^\w+/.exec(text)?.[0] ?? "") : "";
        const address = `#manual=${page.name}/${block.id}`;
        sections.push({
          id: sections.length,
          address,
          page: page.title,
          heading: text,
          name,
          text: "",
        });
      } else if (last) {
        last.text += ` ${text.replace(/\s+/g, " ")}`;
      }
    }
  }
  return sections;
}

let indexed: [Section[], MiniSearch<Section>] | undefined;

function search(query: string): [Section, string[]][] {
  if (!indexed) {
    const tokenize = (text: string): string[] => text.split(/[^\p{L}\p{N}]+/u);
    indexed = [readSections(), new MiniSearch({ fields: ["name", "heading", "text"], tokenize })];
    indexed[1].addAll(indexed[0]);
  }
  const [sections, index] = indexed;
  const options = { prefix: true, fuzzy: 0.15, boost: { name: 4, heading: 2 } };
  const withAll = index.search(query, { ...options, combineWith: "AND" });
  const results = withAll.length > 0 ? withAll : index.search(query, options);
  const found = results.flatMap(({ id, terms }): [Section, string[]][] => {
    const section = sections[id as number];
    return section ? [[section, terms]] : [];
  });
  // The very name comes first.
  return found.sort(([a], [b]) => Number(b.name === query) - Number(a.name === query));
}

function result([section, terms]: [Section, string[]]): HTMLElement {
  const first = section.name ? 0 : section.text.toLowerCase().indexOf(terms[0] ?? "");
  const start = section.text.lastIndexOf(" ", Math.max(first - 40, 0));
  const excerpt = `${start > 0 ? "…" : ""}${section.text.slice(start + 1, start + EXCERPT)}…`;
  const title = html(section.name ? "code" : "b", {}, section.heading);
  const where = html("span", { class: "faint" }, ` · ${section.page}`);
  return html("li", {}, html("a", { href: section.address }, title, where, html("p", {}, excerpt)));
}

/** What is found goes into `found`. */
export function searchBox(found: HTMLElement): HTMLElement {
  const field = html("input", {
    type: "search",
    placeholder: "Search the manual",
    "aria-label": "Search the manual",
    autocapitalize: "off",
  });
  const form = html("form", { role: "search" }, field);
  field.addEventListener("input", () => {
    const query = field.value.trim();
    const results = query ? search(query).slice(0, MOST_FOUND) : [];
    const count = results.length > 0 ? counted(results.length, "result") : "Nothing was found.";
    const parts = [
      html("p", { class: "faint", role: "status" }, count),
      html("ul", {}, ...results.map(result)),
    ];
    found.replaceChildren(...(query ? parts : []));
    found.parentElement?.parentElement?.scrollIntoView();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    found.querySelector("a")?.focus();
  });
  // A result may be the very address that the page has, which then does not change.
  found.addEventListener("click", ({ target }) => {
    const link = (target as Element).closest("a");
    if (link?.hash === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  });
  return form;
}
