// A mod: it counts tool calls, in a band above the prompt.
let calls = 0;

export function register(on, options) {
  on("tool.call", async ($, event, next) => {
    calls++;
    $.ui.invalidate("ui.render");
    return next(event);
  });

  on("ui.render", { component: "AbovePrompt" }, async ($, event) => {
    const { Text } = $.ui.resolve(event);
    return Text({ bold: true, children: [`${options.label}: ${calls} seen`] });
  });
}
