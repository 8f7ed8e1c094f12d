// Text from a screen, a name or a plugin stays text in every format.

/** Shows each control character but the newline as a picture of itself. */
export const visible = (text: string) =>
  text
    .toWellFormed()
    .replace(/[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g, (character) => {
      const code = character.charCodeAt(0);
      return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, "0")}`;
    });

/** GitHub reads a line that begins with `::`, however indented, and `##[` anywhere, as a command. */
export const forConsole = (text: string) =>
  visible(text)
    .replace(/^(\s*)::/gm, "$1\\::")
    .replaceAll("##[", "#\\#[");

export const forXml = (text: string) => Bun.escapeHTML(visible(text));

export const forMarkdown = (text: string) =>
  visible(text)
    .replace(/[!-/:-@[-`{-~]/g, (mark) => (/[-.,/]/.test(mark) ? mark : `&#${mark.charCodeAt(0)};`))
    .replaceAll("\n", "<br>");

export const forAnnotation = (text: string) => forConsole(text).replace(/[%\n]/g, encodeURIComponent);

export const forAnnotationProperty = (text: string) => forAnnotation(text).replace(/[:,]/g, encodeURIComponent);
