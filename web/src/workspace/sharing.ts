// A link that holds a script.

import { button, counted, html, showDialog } from "../dom";
import { helper } from "../engine/engines";
import type { TextFile } from "../engine/protocol";

/** Chat programs and mail may cut a longer one. */
const LONG = 2000;

export async function share(script: TextFile): Promise<void> {
  const fragment = await helper.ask("pack_link", { script });
  const link = new URL(`#${fragment}`, location.origin + location.pathname).href;
  const field = html("input", {
    type: "text",
    readonly: true,
    value: link,
    "aria-label": "The link",
  });
  const said = html("span", { class: "faint", role: "status" });

  async function copy(): Promise<void> {
    field.select();
    try {
      await navigator.clipboard.writeText(link);
      said.textContent = "Copied.";
    } catch {
      said.textContent = "It is selected, for you to copy.";
    }
  }

  const warning = `It has ${counted(link.length, "character")}, and some chat programs will cut it short.`;
  const close = button(
    { class: "plain" },
    () => {
      dialog.close();
    },
    "Close",
  );
  const dialog = showDialog(
    { class: "small-dialog", "aria-label": "Share this script" },
    html("h2", {}, "Share this script"),
    html("p", {}, "The link holds the script as it is now. Nothing is sent to a server."),
    link.length > LONG && html("p", {}, warning),
    field,
    html(
      "div",
      { class: "dialog-actions" },
      said,
      close,
      button({ class: "primary", autofocus: true }, copy, "Copy"),
    ),
  );
}
