import type { Readiness } from "../../../types/host.js";
import type { Screen } from "../../../types/screen.js";
import { spanText } from "../../terminal/area.ts";
import { dialogPanel } from "./overlays.ts";
import { modelRow, promptBox } from "./prompt.ts";

/** With no provider v1 opens a dialog, before or after the plugins start. It gets Escape: Enter would pick a provider. */
export function readiness({ connectDialog }: { connectDialog: boolean }): (screen: Screen) => Readiness {
  let dialogDue = connectDialog;
  return (screen) => {
    const connecting = screen.lines.some((line) => /Connect a provider {2,}esc/.test(line));
    if (connecting || dialogPanel(screen)) dialogDue = false;
    if (connecting) return { state: "waiting", for: "the connect dialog to close", press: "<Esc>" };
    const box = promptBox(screen);
    const [, provider] = (box && / · (.+?)( {2}|$)/.exec(spanText(screen, modelRow(box)))) ?? [];
    if (!provider) return { state: "waiting", for: "the bordered prompt" };
    if (!provider.startsWith("No provider selected"))
      return { state: "ready", provider: provider.replace(/^model /, "") };
    return dialogDue ? { state: "waiting", for: "the connect dialog" } : { state: "ready", provider: null };
  };
}
