import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Clipboard } from "../../types/app.js";
import { readLog } from "../base/files.ts";
import { shellWord } from "../base/text.ts";

/** A clipboard in two files, shared by the stub programs and the terminal's OSC 52. */
export class SandboxClipboard implements Clipboard {
  #current: string;
  #log: string;

  constructor(root: string) {
    this.#current = join(root, "clipboard");
    this.#log = join(root, "clipboard-history");
  }

  /** Shadows every program by which a host could reach the real clipboard. */
  writeStubs(bin: string): void {
    const [current, log] = [shellWord(this.#current), shellWord(this.#log)];
    const copy = `tee ${current} >>${log}; printf '\\0' >>${log}`;
    const paste = `cat ${current} 2>/dev/null; exit 0`;
    const noImage = 'case " $* " in *image/*) exit 1;; esac';
    const either = `${noImage}\ncase " $* " in *" -o "*|*" -out "*|*" --output "*|*" -ob "*|*" -bo "*) ${paste};; *) ${copy};; esac`;
    const stubs = {
      pbcopy: copy,
      pbpaste: paste,
      "wl-copy": copy,
      "wl-paste": `${noImage}\n${paste}`,
      xclip: either,
      xsel: either,
      osascript: "exit 1",
    };
    for (const [name, body] of Object.entries(stubs))
      writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }

  get text(): string {
    return readLog(this.#current);
  }

  get history(): string[] {
    return readLog(this.#log).split("\0").slice(0, -1);
  }

  seed(text: string): void {
    writeFileSync(this.#current, text);
  }

  copy(text: string): void {
    this.seed(text);
    appendFileSync(this.#log, `${text}\0`);
  }
}
