// The messages between the page and the interpreter. `src/browser/` has their other side.

export interface TextFile {
  name: string;
  text: string;
}

/** The line counts from 1, and the column from 0. */
export interface Position {
  line: number;
  column: number;
}

export interface ProblemPlace {
  from: Position;
  to: Position;
  label: string;
  before: string;
  marked: string;
  after: string;
}

export interface Problem {
  message: string;
  notes: string[];
  hint: string | null;
  file: string | null;
  places: ProblemPlace[];
  is_stop: boolean;
}

export type Point = [x: number, y: number];

export type Playback =
  | { kind: "timed"; start: number; step: number; slide: number; moves: string[] }
  | { kind: "route"; stops: Point[]; radius: number }
  | { kind: "table"; heading: string[]; states: string[] };

export interface Illustration {
  svg: string;
  subject: string;
  is_partial: boolean;
  playback: Playback | null;
}

export interface ShownValue {
  text: string;
  picture: Illustration | null;
  puzzle: number | null;
}

export type Verdict = "passed" | "partial" | "failed" | "to_do" | "unchecked";

export interface Mark {
  title: string;
  verdict: Verdict;
  shares: number;
  shares_passed: number;
  problems: Problem[];
  output: OutputEvent[];
}

export type OutputEvent =
  | { kind: "text"; text: string }
  | { kind: "note"; text: string }
  | ({ kind: "value" } & ShownValue)
  | { kind: "problem"; problem: Problem }
  | ({ kind: "file" } & TextFile)
  | { kind: "mark"; mark: Mark };

export interface Progress {
  text: string | null;
  share: number | null;
}

export type WorkerEvent =
  | OutputEvent
  | ({ kind: "progress" } & Progress)
  | { kind: "input"; prompt: string }
  | { kind: "reply"; value: unknown }
  | { kind: "refusal"; problems: Problem[] }
  | { kind: "crash"; cause: CrashCause; detail: string };

export type CrashCause = "memory" | "stack" | "fault";

export type PageMessage =
  | { kind: "start"; module: WebAssembly.Module; memoryLimit: number }
  | { kind: "request"; json: string; stopUrl: string | null }
  | { kind: "line"; text: string | null };

export type SheetSource = { lesson: string } | { handout: string };

export interface Outcome {
  puzzles: string[];
  to_play: number | null;
  model_answers: string | null;
}

export type PuzzleChoice = { shown: number } | { variable: string };
export type Spot = { place: number } | { button: number };
export type Step = [down: number, right: number];

export type PlayerInput =
  | { pick: Spot }
  | { drag: { from: number; to: number } }
  | { push: Step }
  | { type: { text: string; at: number | null } }
  | { type_if_whole: { text: string; at: number | null } }
  | "let_go"
  | "undo"
  | "hint"
  | "restart"
  | "work"
  | "give_up";

export interface Layout {
  svg: string;
  view: [left: number, top: number, width: number, height: number];
  outline: "square" | "hexagon" | "circle";
  radius: number;
  places: { number: number; at: Point; label: string }[];
}

export interface Shore {
  name: string;
  people: string[];
}

export type Figure =
  | { kind: "pictures"; layouts: Layout[] }
  | { kind: "rings"; are_on: boolean[] }
  | { kind: "river"; shores: Shore[]; boat: number }
  | { kind: "entries"; entries: [name: string, value: string][] }
  | { kind: "text"; text: string };

export interface GameView {
  is_taken: boolean;
  title: string;
  moves: number;
  figure: Figure;
  beside: [caption: string, svg: string][];
  buttons: string[];
  targets: number[];
  barred: number[];
  held: number[];
  hinted: Spot[];
  here: number | null;
  end: number | null;
  is_direct: boolean;
  is_painted: boolean;
  help: string;
  menu: string[];
  remark: string;
  verdict: [ending: "won" | "drawn" | "lost", words: string] | null;
  is_over: boolean;
  pending: "reply" | "assess" | null;
}

export type Highlight = "keyword" | "number" | "text" | "comment" | "cell" | "hole" | "built_in";
export type Highlighted = [from: number, to: number, highlight: Highlight];

export interface Help {
  heading: string;
  text: string;
  examples: string;
}

export interface Completions {
  replaced: number;
  options: { label: string; help: Help | null }[];
}

export interface Lesson {
  text: string;
  exercises: { title: string; hints: string[]; hint_key: string }[];
}

/** `progress.json`. */
export interface CourseRecord {
  version: number;
  sheets: null;
  current: string | null;
  passed: string[];
  hints: Record<string, number>;
}

/** Each request, with what it takes and what it gives. */
export interface Requests {
  run: [{ script: TextFile; sheet: SheetSource | null }, Outcome];
  enter: [{ text: string }, Outcome];
  set_file: [{ name: string; text: string | null }, null];
  play: [{ puzzle: PuzzleChoice }, GameView];
  act: [{ action: PlayerInput }, GameView];
  highlight: [{ text: string }, Highlighted[]];
  check: [{ script: TextFile }, Problem[]];
  complete: [{ typed: string; context: string }, Completions];
  describe: [{ name: string; context: string }, Help | null];
  is_unfinished: [{ text: string }, boolean];
  lessons: [Record<string, never>, string[]];
  lesson: [{ name: string }, Lesson];
  read_progress: [{ file: TextFile }, CourseRecord];
  pack_link: [{ script: TextFile }, string];
  open_link: [{ fragment: string }, [kind: "script" | "homework", file: TextFile]];
}
