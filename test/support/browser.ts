import { chromium } from "playwright-core";

/** Opens a file in the Chromium on PATH, and notes every console error and every request but the file's own. */
export async function openReport(path, options = {}) {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"].map((name) => Bun.which(name)).find(Boolean);
  if (!executablePath) throw new Error("These tests need Chromium on PATH.");
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  });
  const page = await browser.newPage({ viewport: { width: 1366, height: 820 }, ...options });
  const url = Bun.pathToFileURL(path).href;
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  return {
    page,
    trouble,
    /** Waits until the replay shows, or no longer shows, the text. */
    screen: (text, shown = true) =>
      page.waitForFunction(
        ([text, shown]) =>
          (document.querySelector(".ap-term")?.textContent.replaceAll("\u00a0", " ").includes(text) ?? !shown) ===
          shown,
        [text, shown],
      ),
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
