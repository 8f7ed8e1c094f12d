// What the extension uses of pi's ExtensionAPI.
interface Context {
  ui: {
    setStatus(key: string, text: string): void;
    custom(
      factory: (tui: unknown, theme: unknown, keys: unknown, done: () => void) => object,
      options: object,
    ): Promise<void>;
  };
}

interface Pi {
  on(event: "session_start", handler: (event: unknown, context: Context) => void): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): Promise<void> },
  ): void;
  registerTool(tool: object): void;
}

export default function tally(pi: Pi): void {
  let total = 0;
  const show = ({ ui }: Context) => ui.setStatus("tally", `tally: ${total}`);

  pi.on("session_start", (_, context) => show(context));

  pi.registerTool({
    name: "tally_add",
    label: "Tally",
    description: "Adds a number to the tally.",
    parameters: { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] },
    async execute(_id: string, { amount }: { amount: number }, _signal: unknown, _update: unknown, context: Context) {
      total += amount;
      show(context);
      return { content: [{ type: "text", text: `The tally is ${total}.` }], details: {} };
    },
  });

  pi.registerCommand("tally", {
    description: "Show the tally",
    handler: (_, { ui }) =>
      ui.custom(
        (_tui, _theme, _keys, done) => ({
          render: () => [`Tally overlay: ${total}`, "Any key closes the overlay"],
          handleInput: () => done(),
          invalidate() {},
        }),
        { overlay: true },
      ),
  });
}
