// What the page shows for each address. All is in the fragment, so any static server will do.

import { html } from "./dom";
import { problemsOf, Refusal } from "./engine/refusal";
import { dismiss } from "./notices";
import { problemCard } from "./output/problem";
import { Work } from "./storage/work";
import * as addresses from "./workspace/addresses";
import type { Opening, Visit } from "./workspace/addresses";
import { Workspace } from "./workspace/workspace";

export type Section = "playground" | "gallery" | "course" | "manual" | "work";

export interface View {
  section: Section;
  title: string;
  element: HTMLElement;
  /** Called once it is on the page. */
  onShown?: () => void;
}

function failure(error: unknown): View {
  const cards = problemsOf(error).map((problem) => problemCard(problem));
  const way = html("p", {}, html("a", { class: "button", href: "#" }, "Go to the playground"));
  const title = "This cannot be opened";
  const element = html(
    "div",
    { class: "page", role: "alert" },
    html("h1", {}, title),
    ...cards,
    way,
  );
  return { section: "playground", title, element };
}

export class Router {
  private readonly workspace = new Workspace(this.rememberWork.bind(this));
  /** That of the work in the workspace, once it has any. */
  private workAddress: string | null = null;
  private visits = 0;

  /** `main` is the element that scrolls. */
  constructor(
    private readonly main: HTMLElement,
    private readonly show: (view: View) => void,
  ) {
    // So that Back comes to the same place.
    main.addEventListener("scrollend", () => {
      history.replaceState({ ...(history.state as Visit | null), scroll: main.scrollTop }, "");
    });
    addEventListener("hashchange", () => void this.follow());
  }

  async follow(): Promise<void> {
    const visit = ++this.visits;
    const view = await this.viewAt(location.hash.slice(1)).catch(failure);
    // A slow address must not replace a later one.
    if (visit !== this.visits) return;
    dismiss("done");
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.show(view);
    view.onShown?.();
    const { scroll } = (history.state ?? {}) as Visit;
    if (scroll !== undefined) this.main.scrollTop = scroll;
  }

  private async viewAt(written: string): Promise<View> {
    // Some mail programs escape the first equals sign.
    const fragment = written.replace(/^([a-z]+)%3D/i, "$1=");
    const [, word = "", rest = ""] = /^([^=]*)=?(.*)$/s.exec(fragment) ?? [];
    if (this.isOpen(fragment)) return this.workspaceView(this.rememberAddress.bind(this));
    switch (word) {
      case "":
        return this.opened(addresses.latestOrWelcome(), fragment);
      case "new":
        return this.opened({ work: Work.fresh("script.rec", ""), start: "wait" }, fragment);
      case "work":
        if (rest) return this.opened(addresses.stored(rest), fragment);
        return (await import("./views/work-list")).workList();
      case "example":
      case "play":
        return this.opened(
          await addresses.example(rest, word === "play" ? "play" : "run"),
          `example=${rest}`,
        );
      case "lesson":
        return this.opened(await addresses.lesson(rest), fragment);
      case "script":
      case "homework":
        return this.opened(await addresses.linked(fragment), fragment);
      case "gallery":
        return (await import("./views/gallery")).gallery();
      case "course":
        return (await import("./views/course")).course();
      case "manual":
        return (await import("./views/manual")).manual(rest);
      default:
        throw Refusal.of(
          "this link is cut short, or damaged",
          "copy all of it, or ask for it again",
        );
    }
  }

  /** Whether the workspace has what an address asks for, and so can keep its output. */
  private isOpen(fragment: string): boolean {
    const { work } = this.workspace;
    const isPlayground = fragment === "" && work.source.kind !== "lesson";
    if (this.workAddress === null || (fragment !== this.workAddress && !isPlayground)) return false;
    return work.status === "untouched" || Work.load(work.id) !== null;
  }

  private async opened(opening: Opening, address: string): Promise<View> {
    const reopen = (work: Work): void => {
      void this.opened({ work, start: "wait" }, address).then((view) => view.onShown?.());
    };
    const companion = await addresses.companionOf(opening, reopen);
    return this.workspaceView(() => {
      this.workspace.open(opening.work, companion);
      this.workAddress = address;
      this.rememberWork(opening.work);
      if (address === "new") this.workspace.focus();
      if (opening.start !== "wait") void this.start(opening.start);
    }, opening.work);
  }

  private async start(how: "run" | "play"): Promise<void> {
    const [variable] = (await this.workspace.run())?.puzzles ?? [];
    if (how === "play" && variable) await this.workspace.results.play({ variable });
  }

  private workspaceView(onShown: () => void, work = this.workspace.work): View {
    const section = work.source.kind === "lesson" ? "course" : "playground";
    return { section, title: work.name, element: this.workspace.element, onShown };
  }

  /** A stored script gets an address of its own. A lesson and homework keep theirs. */
  private rememberWork(work: Work): void {
    const keepsAddress = /^(lesson|homework)=/.test(this.workAddress ?? "");
    if (work.status !== "untouched" && !keepsAddress) this.workAddress = `work=${work.id}`;
    if (this.workspace.element.isConnected) this.rememberAddress();
  }

  /** So that a reload comes back to this very work. */
  private rememberAddress(): void {
    const visit: Visit = { work: this.workspace.work.id };
    const address = this.workAddress ? `#${this.workAddress}` : location.pathname + location.search;
    history.replaceState(visit, "", address);
  }
}
