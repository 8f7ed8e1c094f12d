// The hosts' own typings are @opencode-ai/plugin and @opencode/plugin. These are the few parts that it uses.
interface Options {
  /** A pattern for the commands to refuse. */
  refuse?: string;
}
type Shell = { command?: string };
interface V2Context {
  options: Options;
  tool?: {
    hook(name: "execute.before", run: (call: { tool: string; input: Shell }) => void): Promise<unknown>;
    transform(edit: (tools: { add(tool: object): void }) => void): Promise<unknown>;
  };
}

const description = "Lists the commands that the guard has refused.";

function guard({ refuse = "\\brm\\s+-\\w*r" }: Options = {}) {
  const refused: string[] = [];
  return {
    /** A throw before a tool runs is how a plugin refuses the call. */
    check({ command = "" }: Shell): void {
      if (!new RegExp(refuse).test(command)) return;
      refused.push(command);
      throw new Error(`The guard refuses: ${command}`);
    },
    report: () => `Refused so far: ${refused.join("; ") || "nothing"}`,
  };
}

export default {
  id: "guard",

  async server(_input: unknown, options?: Options) {
    const { check, report } = guard(options);
    return {
      tool: { guard_report: { description, args: {}, execute: async () => report() } },
      async "tool.execute.before"({ tool }: { tool: string }, { args }: { args: Shell }) {
        if (tool === "bash") check(args);
      },
    };
  },

  // v1 calls this too, with a context that has no tools.
  async setup({ options, tool }: V2Context) {
    const { check, report } = guard(options);
    await tool?.hook("execute.before", (call) => call.tool === "shell" && check(call.input));
    await tool?.transform((tools) =>
      tools.add({
        name: "guard_report",
        description,
        input: { type: "object", properties: {} },
        options: { codemode: false },
        execute: async () => ({ content: report() }),
      }),
    );
  },
};
