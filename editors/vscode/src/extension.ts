// Starts `cuvet lsp`. Everything else is the server's.
import { commands, ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("cuvet");
  const command = settings.get("path", "cuvet");
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  const documentSelector = ["cuda-cpp", "cuda", "cpp", "c"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ scheme, language })),
  );
  const starting = new LanguageClient("cuvet", { command, args }, { documentSelector });
  try {
    await starting.start();
    client = starting;
  } catch {
    void window.showErrorMessage(`Cannot run '${command}'. Install cuvet, or set cuvet.path.`);
  }
}

async function restart(): Promise<void> {
  await deactivate();
  await start();
}

export async function activate(context: ExtensionContext): Promise<void> {
  const watcher = workspace.createFileSystemWatcher("**/{cuvet.toml,compile_commands.json}");
  const recheck = (): void =>
    void client?.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
  context.subscriptions.push(
    watcher,
    watcher.onDidCreate(recheck),
    watcher.onDidChange(recheck),
    watcher.onDidDelete(recheck),
    commands.registerCommand("cuvet.restart", restart),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("cuvet")) void restart();
    }),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  await stopping?.dispose();
}
