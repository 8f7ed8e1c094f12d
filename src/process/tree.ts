import { kill, type ProcessInfo, readTable } from "./table.ts";

/** Everything that descends from one process. It remembers members, so that an orphan stays one. */
export class Tree {
  /** Start times by pid. */
  #members = new Map<number, string>();
  /** The start time of each group's leader, by group id. */
  #groups = new Map<number, string>();

  constructor(root: ProcessInfo) {
    this.#members.set(root.pid, root.start);
  }

  /** The members that exist now, zombies too, each after its parent. Never this process itself. */
  scan(table = readTable()): ProcessInfo[] {
    for (const [pgid, start] of this.#groups) {
      const reused = table.some((info) => info.pid === pgid && info.start !== start);
      if (reused || !table.some((info) => info.pgid === pgid)) this.#groups.delete(pgid);
    }
    const found = new Map<number, ProcessInfo>();
    for (let size = -1; size !== found.size; ) {
      size = found.size;
      for (const info of table) {
        if (this.#members.get(info.pid) === info.start || found.has(info.ppid) || this.#groups.has(info.pgid)) {
          found.set(info.pid, info);
          if (info.pid === info.pgid) this.#groups.set(info.pgid, info.start);
        }
      }
    }
    this.#members = new Map([...found.values()].map((info) => [info.pid, info.start]));
    return [...found.values()].filter((info) => info.pid !== process.pid);
  }

  /** Freezes first, so that nothing forks or is orphaned between the reading of the table and the kill. */
  kill(): void {
    const frozen = new Map<number, ProcessInfo>();
    for (let round = 0; round < 20; round++) {
      const fresh = this.scan().filter((info) => !frozen.has(info.pid) && info.state !== "zombie");
      if (!fresh.length) break;
      for (const info of fresh) {
        kill(info.pid, "SIGSTOP");
        frozen.set(info.pid, info);
      }
    }
    for (const info of [...frozen.values()].reverse()) {
      if (info.pid === info.pgid) kill(-info.pgid, "SIGKILL");
      kill(info.pid, "SIGKILL");
    }
  }
}
