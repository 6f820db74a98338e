// The frame of the page: its header, and the view below that.

import { button, html } from "./dom";
import { compile } from "./engine/module";
import { noticeArea } from "./notices";
import { Router, type Section, type View } from "./router";
import "./styles/index.css";
import { themeButton } from "./theme";
import { acceptDrops } from "./workspace/opening";

const SECTIONS: [section: Section, title: string, address: string][] = [
  ["playground", "Playground", "#"],
  ["gallery", "Gallery", "#gallery"],
  ["course", "Course", "#course"],
  ["manual", "Manual", "#manual"],
  ["work", "My work", "#work"],
];
/** The first result should not share the connection with the copy for use offline. */
const OFFLINE_DELAY_MS = 1500;

const links = SECTIONS.map(([section, title, href]) =>
  html("a", { href, "data-section": section }, title),
);
const main = html("main", { tabindex: -1 });
let isFirstView = true;

function show({ section, title, element }: View): void {
  for (const link of links) link.ariaCurrent = link.dataset.section === section ? "page" : null;
  document.title = `${title} · Rec`;
  if (!element.isConnected) {
    main.replaceChildren(element);
    main.scrollTop = 0;
    if (!isFirstView) main.focus({ preventScroll: true });
  }
  isFirstView = false;
}

function keepForOffline(): void {
  if (!import.meta.env.PROD || !("serviceWorker" in navigator)) return;
  // Where storage is forbidden this fails too, and the page then needs the network.
  navigator.serviceWorker.register("./sw.js").catch(() => null);
}

const skip = button(
  { class: "skip" },
  () => {
    main.focus();
  },
  "Skip to the content",
);
const brand = html(
  "a",
  { class: "brand", href: "#" },
  html("img", { src: "./icon.svg", alt: "" }),
  html("span", {}, "Rec"),
);
const header = html(
  "header",
  { class: "top" },
  skip,
  brand,
  html("nav", { "aria-label": "Sections" }, ...links),
  themeButton(),
);
document.body.replaceChildren(header, noticeArea, main);
acceptDrops();
void new Router(main, show).follow();
void compile().then(
  () => setTimeout(keepForOffline, OFFLINE_DELAY_MS),
  () => null,
);
