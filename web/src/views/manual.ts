// The manual: the pages of `docs/`, which the build has turned into HTML.

import { pages } from "virtual:manual";
import type { ManualPage } from "../../build/manual";
import { html } from "../dom";
import { Refusal } from "../engine/refusal";
import type { View } from "../router";
import { makeRunnable } from "./manual-examples";
import { searchBox } from "./manual-search";

const article = html("article", { class: "document" });
const links = pages.map(({ name, title }) =>
  html("a", { href: `#manual=${name}`, "data-page": name }, title),
);
const contents = html("nav", { "aria-label": "Pages of the manual" }, ...links);
const found = html("div", { class: "found" });
const side = html("aside", {}, searchBox(found), contents);
const element = html(
  "div",
  { class: "manual" },
  side,
  html("div", { class: "manual-body" }, found, article),
);
let shown: ManualPage | undefined;

function showPage(page: ManualPage): void {
  if (page === shown) return;
  shown = page;
  // The only markup that is ever parsed as HTML: the project's own pages, fixed by the build.
  article.innerHTML = page.html;
  makeRunnable(article, page.sharesVariables);
  for (const link of links) link.ariaCurrent = link.dataset.page === page.name ? "page" : null;
}

/** `address` is a page's name, and after a slash one of its headings. */
export function manual(address: string): View {
  const [name, heading] = address.split("/");
  const page = name ? pages.find((page) => page.name === name) : pages[0];
  if (!page) throw Refusal.of("the manual has no such page");
  const onShown = (): void => {
    showPage(page);
    found.replaceChildren();
    const target =
      heading && article.querySelector(`[id="${CSS.escape(decodeURIComponent(heading))}"]`);
    contents
      .querySelector("[aria-current]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
    (target || element).scrollIntoView();
  };
  return { section: "manual", title: page.title, element, onShown };
}
