// Light or dark: the device's choice, until the user makes another.

import { iconButton } from "./icons";
import * as store from "./storage/store";

const KEY = "settings";
const VERSION = 1;

type Theme = "light" | "dark";

export function themeButton(): HTMLButtonElement {
  const root = document.documentElement;
  const stored = store.parsed(store.read(KEY), VERSION) as { theme?: Theme } | null;
  if (stored?.theme) root.dataset.theme = stored.theme;
  return iconButton("theme", "Switch between light and dark", () => {
    const byDevice = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme: Theme = (root.dataset.theme ?? byDevice) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    store.write(KEY, JSON.stringify({ version: VERSION, theme }));
  });
}
