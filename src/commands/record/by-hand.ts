// The recording itself: the author at the host, until Ctrl+\ or the host's exit.
import type { ModelRequest } from "../../../types/model.js";
import type { Screen } from "../../../types/screen.js";
import { messageOf } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import type { ScriptedReply } from "../../model/reply.ts";
import { awaitQuiet } from "../../scenario/observe.ts";
import type { Session } from "../../session/session.ts";
import type { Gesture } from "../../terminal/gestures.ts";
import { handOver, type Overlay, type UserTerminal } from "../../terminal/handover.ts";
import { allExpectations, changedExpectations, codeOf, type Expectation } from "../expectations.ts";
import { checkpointMenu, type Menu, replyMenu } from "./menus.ts";
import { Recorder } from "./recorder.ts";
import { literal, type Step } from "./script.ts";

const RESTLESS_MS = 1000;

/** Adds what the line says to the reply. Gives the same as code, and the text that will show. */
function fillReply(reply: ScriptedReply, line: string): [code: string, answer?: string] {
  const [, tool, json] = /^@(\S+) *(.*)$/s.exec(line) ?? [];
  if (tool) {
    const input = JSON.parse(json || "{}");
    reply.tool(tool, input);
    return [`.tool(${literal(tool)}, ${JSON.stringify(input)})`];
  }
  if (line.startsWith("!")) {
    reply.shell(line.slice(1).trim());
    return [`.shell(${literal(line.slice(1).trim())})`];
  }
  reply.text(line);
  return [`.text(${literal(line)})`, line];
}

export class ByHand {
  #session: Session;
  #recorder: Recorder;
  /** The first has the keys. */
  #menus: Menu[] = [];
  /** The screen at the latest checkpoint. */
  #checked: Screen;

  /** `save` is called at each change, so that a crash loses no step. */
  constructor(session: Session, save: (steps: Step[]) => void) {
    this.#session = session;
    this.#recorder = new Recorder(session, () => save(this.#recorder.steps));
    this.#checked = session.screen;
    if (session.model) session.model.improvise = (reply, request) => this.#askForReply(reply, request);
  }

  get #checkpoints(): number {
    return this.#recorder.steps.filter((step) => step.call === "expect" && step.name).length;
  }

  #askForReply(reply: ScriptedReply, request: ModelRequest): void {
    this.#recorder.noteRequest(request.toolResults.length > 0);
    reply.hold();
    const answer = async (line: string) => {
      let filled: ReturnType<typeof fillReply>;
      try {
        filled = fillReply(reply, line);
      } catch (error) {
        return messageOf(error);
      }
      await this.#recorder.addReply(filled[0], filled[1]);
      reply.release();
      return undefined;
    };
    this.#menus.push(replyMenu(request, answer));
  }

  /** What has changed, and after that all else. */
  async #offers(): Promise<Expectation[]> {
    const session = this.#session;
    await this.#recorder.close();
    if (!session.terminal.exit) await awaitQuiet(session, RESTLESS_MS);
    const { plan, screen } = session;
    const all = [...changedExpectations(plan, this.#checked, screen), ...allExpectations(plan, screen)];
    return [...new Map(all.map((offer) => [codeOf(offer), offer])).values()];
  }

  async #offerCheckpoint(): Promise<void> {
    const offers = await this.#offers();
    const { screen } = this.#session;
    const add = (offer: Expectation, name?: string) => {
      this.#recorder.addCheckpoint(offer, name);
      this.#checked = screen;
    };
    if (offers.length) this.#menus.unshift(checkpointMenu(offers, add));
  }

  async #take(gesture: Gesture): Promise<"leave" | undefined> {
    const key = gesture.type === "key" && gesture.notation;
    if (key === "<C-\\>") return "leave";
    const [menu] = this.#menus;
    if (menu) {
      if (await menu.take(gesture)) this.#menus.splice(this.#menus.indexOf(menu), 1);
    } else if (key === "<C-]>") await this.#offerCheckpoint();
    else await this.#recorder.take(gesture);
    return undefined;
  }

  #overlay(): Overlay {
    const status = `Recording, ${count(this.#checkpoints, "checkpoint")}. Ctrl+] offers one, and Ctrl+\\ ends.`;
    return this.#menus[0]?.overlay() ?? { lines: [status], passing: true };
  }

  async run(user: UserTerminal): Promise<void> {
    const { terminal, stop } = this.#session;
    const recorder = this.#recorder;
    await handOver(terminal, user, {
      followsWindow: false,
      signal: stop.signal,
      take: (gesture) => this.#take(gesture),
      resized: (size) => recorder.resize(size),
      overlay: () => this.#overlay(),
    });
    await recorder.close();
    if (terminal.exit) recorder.addExit(terminal.exit);
    // A scenario with no checkpoint does not run.
    const [best] = this.#checkpoints || !recorder.steps.length ? [] : await this.#offers();
    if (best) recorder.addCheckpoint(best);
  }
}
