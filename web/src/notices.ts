// Messages below the header. One of a topic replaces the one before it.

import { type Child, html, prose } from "./dom";
import { sentenceOf } from "./engine/refusal";
import { iconButton } from "./icons";

type Topic = "storage" | "tabs" | "failure" | "done";

export const noticeArea = html("div", { class: "notices" });
const shown = new Map<Topic, HTMLElement>();

export function dismiss(topic: Topic): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export function notify(topic: Topic, ...words: Child[]): void {
  dismiss(topic);
  const close = iconButton("close", "Dismiss", () => {
    dismiss(topic);
  });
  const attributes = {
    class: `notice notice-${topic}`,
    role: topic === "done" ? "status" : "alert",
  };
  const notice = html("div", attributes, html("p", {}, ...words), close);
  shown.set(topic, notice);
  noticeArea.append(notice);
}

export function notifyFailure(error: unknown): void {
  notify("failure", ...prose(sentenceOf(error)));
}
