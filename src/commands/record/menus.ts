// What `record` asks the author at the foot of the window. While one is open, the keys are its own.
import type { ModelRequest } from "../../../types/model.js";
import { clip } from "../../base/text.ts";
import type { Gesture } from "../../terminal/gestures.ts";
import type { Overlay } from "../../terminal/handover.ts";
import { codeOf, type Expectation } from "../expectations.ts";

const ROWS = 7;

export interface Menu {
  overlay(): Overlay;
  /** Gives true when it has closed. */
  take(gesture: Gesture): Promise<boolean> | boolean;
}

const keyIn = (gesture: Gesture) => (gesture.type === "key" ? gesture.notation : undefined);

function edited(line: string, gesture: Gesture): string {
  if (keyIn(gesture) === "<BS>") return [...line].slice(0, -1).join("");
  if (keyIn(gesture) === "<C-u>") return "";
  return line + (("text" in gesture && gesture.text) || "");
}

export function checkpointMenu(offers: Expectation[], add: (offer: Expectation, name?: string) => void): Menu {
  const ticked = new Set<Expectation>();
  let [chosen, name] = [0, ""];
  return {
    overlay() {
      const top = Math.max(0, Math.min(chosen - Math.floor(ROWS / 2), offers.length - ROWS));
      const rows = offers
        .slice(top, top + ROWS)
        .map((offer) => `${ticked.has(offer) ? "+" : " "} ${codeOf(offer, name.trim())}`);
      const help = "Checkpoint: Enter takes it, ↑↓ choose, Tab ticks several, typing names it, Esc cancels";
      return { lines: [help, ...rows], chosen: chosen - top + 1 };
    },
    take(gesture) {
      const key = keyIn(gesture);
      const offer = offers[chosen] as Expectation;
      if (key === "<Tab>" && !ticked.delete(offer)) ticked.add(offer);
      if (key === "<Up>" || key === "<Down>" || key === "<Tab>")
        chosen = (chosen + (key === "<Up>" ? offers.length - 1 : 1)) % offers.length;
      name = edited(name, gesture).replace(/\s/g, " ").slice(0, 100);
      if (key === "<CR>") for (const taken of ticked.size ? ticked : [offer]) add(taken, name.trim() || undefined);
      return key === "<CR>" || key === "<Esc>";
    },
  };
}

/** `answer` gives what is wrong with the line, if anything is. */
export function replyMenu(request: ModelRequest, answer: (line: string) => Promise<string | undefined>): Menu {
  const [result] = request.toolResults;
  const asked = result === undefined ? `The model is asked: ${request.lastUserText}` : `The tool gave: ${result}`;
  let line = "";
  let help = "Type its reply, or !command for the shell, or @tool {json} for a tool. Enter sends it.";
  return {
    overlay: () => ({ lines: [clip(asked, 300), help, `> ${line}`], chosen: 2 }),
    async take(gesture) {
      line = edited(line, gesture);
      if (keyIn(gesture) !== "<CR>" || !line.trim()) return false;
      const fault = await answer(line);
      help = fault ?? help;
      return !fault;
    },
  };
}
