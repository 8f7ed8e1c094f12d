import type { Stop } from "../base/stop.ts";
import { lacks } from "../hosts/defaults.ts";
import type { ScriptedModel } from "../model/server.ts";
import type { Plan } from "../prepare/plan.ts";

interface Listeners {
  /** Gets what the request asks, in a few words. */
  onRequest(text: string): void;
  stop: Stop;
}

/** The scripted model, speaking of this host's tools. */
export async function startModel({ host, info }: Plan, { onRequest, stop }: Listeners): Promise<ScriptedModel> {
  const { ScriptedModel } = await import("../model/server.ts");
  return await ScriptedModel.start({
    isTurn: host.model?.isTurn ?? (() => true),
    shell: (command) => host.model?.shell?.(command, info.version) ?? lacks(host, "shell tool"),
    question: (questions) => host.model?.question?.(questions) ?? lacks(host, "question tool"),
    onRequest: ({ lastUserText, messages }) =>
      onRequest(messages.at(-1)?.role === "tool" ? "the result of a tool" : lastUserText),
    onFailure: stop.abort,
  });
}
