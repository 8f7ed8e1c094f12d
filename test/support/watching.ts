// `tuiproof watch` with no terminal, round by round.
import { eventually, write } from "./project.ts";

const VERDICT = /^run (passed|failed) in /m;

export function watching(project, args = [], options = {}) {
  const started = project.begin(["watch", ...args], options);
  const rounds = () =>
    started
      .output()
      .split(/^(?=Round \d+)/m)
      .slice(1);
  let seen = 0;
  const watch = {
    ...started,
    rounds,
    /** The text of the next round that comes to a verdict. */
    async verdict() {
      const next = () => rounds().findIndex((text, index) => index >= seen && VERDICT.test(text));
      await eventually("a verdict", () => next() >= 0).catch(() => Promise.reject(new Error(started.output())));
      seen = next() + 1;
      return rounds()[seen - 1];
    },
    save(files) {
      write(project.root, files);
      return watch.verdict();
    },
    end(signal = "SIGINT") {
      process.kill(started.pid(), signal);
      return started.done;
    },
    [Symbol.dispose]() {
      // A test that has failed must not leave it watching.
      if (!started.hasEnded()) process.kill(started.pid(), "SIGINT");
    },
  };
  return watch;
}
