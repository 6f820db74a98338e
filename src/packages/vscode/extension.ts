// Starts `recre lsp`, which has every rule of the language.

import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import which from "which";

const SETTING = "rec.path";

let client: LanguageClient | undefined;

/** The command's full path. If there is none, the user is told what to do. */
async function findCommand(): Promise<string | null> {
  const name = vscode.workspace.getConfiguration().get<string>(SETTING) || "recre";
  const found = await which(name, { nothrow: true });
  if (found === null) {
    const message = `Rec cannot find the command "${name}". Install it, or give its full path.`;
    void vscode.window.showErrorMessage(message, "Open the Setting").then((choice) => {
      if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
    });
  }
  return found;
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

async function restart(fileEvents: vscode.FileSystemWatcher): Promise<void> {
  await deactivate();
  const command = await findCommand();
  if (command === null) return;
  // Not a notebook's cells: each would be taken for a script, without the names of those above it.
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rec" }));
  const options = { documentSelector, synchronize: { fileEvents } };
  client = new LanguageClient("rec", "Rec", { command, args: ["lsp"] }, options);
  await client.start();
}

/** As a task, since no shell then reads the file's name. */
async function run(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const command = await findCommand();
  if (document === undefined || command === null || !(await document.save())) return;
  const file = document.fileName;
  const process = new vscode.ProcessExecution(command, [file], { cwd: path.dirname(file) });
  const scope = vscode.TaskScope.Workspace;
  const task = new vscode.Task({ type: "process" }, scope, path.basename(file), "Rec", process);
  task.presentationOptions = { clear: true, echo: false };
  await vscode.tasks.executeTask(task);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const scripts = vscode.workspace.createFileSystemWatcher("**/*.rec");
  context.subscriptions.push(
    scripts,
    vscode.commands.registerCommand("rec.run", run),
    vscode.commands.registerCommand("rec.restart", () => restart(scripts)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(SETTING)) await restart(scripts);
    }),
  );
  await restart(scripts);
}
