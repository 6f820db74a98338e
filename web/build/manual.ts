// Turns `docs/` into the module `virtual:manual`, so that the page and the repository have one manual.

import { readFileSync } from "node:fs";
import { Marked, type Tokens } from "marked";
import type { Plugin } from "vite";

export interface ManualPage {
  name: string;
  title: string;
  html: string;
  /** Whether an example may use what those above it have made. */
  sharesVariables: boolean;
}

const ROOT = new URL("../../", import.meta.url);
/** It is for contributors, and links to the source. */
const LEFT_OUT = "architecture";

function read(path: string): string {
  return readFileSync(new URL(path, ROOT), "utf8").replaceAll("\r\n", "\n");
}

/** Each page's name with its short title, as the README's table has them. */
function listedPages(): Map<string, string> {
  const links = read("README.md").matchAll(
    /(?<=^\| (?:\[[^|]*)?)\[([^\]]+)\]\(docs\/(\w+)\.md\)/gm,
  );
  const pages = new Map<string, string>();
  for (const [, words = "", name = ""] of links) {
    if (name !== LEFT_OUT) pages.set(name, words.charAt(0).toUpperCase() + words.slice(1));
  }
  return pages;
}

/** As GitHub makes them, so that the same links work in both places. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

/** `null` for a file of the repository that the site does not have. */
function addressOf(href: string, page: string, names: string[]): string | null {
  if (href.startsWith("https://")) return href;
  const example = /^\.\.\/examples\/(.*\.rec)$/.exec(href)?.[1];
  if (example) return `#example=${example}`;
  const [file, anchor] = href.split("#");
  const name = file ? file.replace(/\.md$/, "") : page;
  return names.includes(name) ? `#manual=${name}${anchor ? `/${anchor}` : ""}` : null;
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function render(name: string, title: string, names: string[]): ManualPage {
  const isReference = name === "reference";
  const anchors = new Set<string>();
  const marked = new Marked({
    renderer: {
      heading({ tokens, text, depth }: Tokens.Heading): string {
        // An entry of the reference is known by its name, without the parameters.
        let anchor = anchorOf(isReference ? text.replace(/^`(\w+)\(.*/, "$1") : text);
        while (!anchor || anchors.has(anchor)) anchor += "-";
        anchors.add(anchor);
        return `<h${depth} id="${anchor}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      link({ href, tokens }: Tokens.Link): string {
        const address = addressOf(href, name, names);
        const words = this.parser.parseInline(tokens);
        return address === null ? words : `<a href="${address}">${words}</a>`;
      },
      code({ text, lang }: Tokens.Code): string {
        const isRunnable = lang === "rec" || isReference;
        return `<pre ${isRunnable ? 'class="runnable"' : 'tabindex="0"'}>${escaped(text)}</pre>\n`;
      },
    },
  });
  const text = read(`docs/${name}.md`);
  const html = marked
    .parse(text, { async: false })
    .replaceAll("<table>", '<div class="table" tabindex="0"><table>')
    .replaceAll("</table>", "</table></div>")
    // A heading that is left empty labels nothing.
    .replaceAll("<th></th>", "<td></td>");
  return { name, title, html, sharesVariables: !isReference };
}

/** The scripts of the two books, in the order of their chapters. */
function bookOrder(): string[] {
  const chapters = read("docs/books.md").split("\n## ").slice(1).join("\n");
  return [...new Set(chapters.match(/books\/\w+\.rec/g))];
}

export function manual(): Plugin {
  return {
    name: "manual",
    resolveId: (id): string | null =>
      ["virtual:manual", "virtual:book-order"].includes(id) ? `\0${id}` : null,
    load(id): string | null {
      if (id === "\0virtual:book-order")
        return `export const bookOrder = ${JSON.stringify(bookOrder())};`;
      if (id !== "\0virtual:manual") return null;
      const listed = listedPages();
      const pages = [...listed].map(([name, title]) => render(name, title, [...listed.keys()]));
      for (const [, fileName = ""] of JSON.stringify(pages).matchAll(
        /src=\\"(pictures\/[^\\]+)/g,
      )) {
        this.emitFile({
          type: "asset",
          fileName,
          source: readFileSync(new URL(`docs/${fileName}`, ROOT)),
        });
      }
      return `export const pages = ${JSON.stringify(pages)};`;
    },
  };
}
