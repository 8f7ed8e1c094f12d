const NAMES: Record<string, string> = {
  Hangup: "SIGHUP",
  Interrupt: "SIGINT",
  Quit: "SIGQUIT",
  "Illegal instruction": "SIGILL",
  Trace: "SIGTRAP",
  Abort: "SIGABRT",
  "Bus error": "SIGBUS",
  "Floating point exception": "SIGFPE",
  Killed: "SIGKILL",
  "User defined signal 1": "SIGUSR1",
  "User defined signal 2": "SIGUSR2",
  "Segmentation fault": "SIGSEGV",
  "Broken pipe": "SIGPIPE",
  "Alarm clock": "SIGALRM",
  Terminated: "SIGTERM",
};

/** The driver reports a signal in the words of `strsignal`, to which macOS appends the number. */
export const signalName = (description: string) =>
  Object.entries(NAMES).find(([words]) => description.startsWith(words))?.[1] ?? description;
