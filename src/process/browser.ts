import { pathToFileURL } from "node:url";

/** Shows a file in the author's browser, which is theirs and outlives us. Gives false if there is no way to. */
export function openInBrowser(file: string): boolean {
  const opener = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  try {
    Bun.spawn([opener, pathToFileURL(file).href], { stdio: ["ignore", "ignore", "ignore"], detached: true }).unref();
    return true;
  } catch {
    return false;
  }
}
