const MIB = 1024 * 1024;

/** In bytes. `docs/limits.md` states them. */
export const LIMITS = {
  recording: 128 * MIB,
  replay: 8 * MIB,
  screens: 16 * MIB,
  log: 32 * MIB,
  probeOutput: 64 * 1024,
  archive: 512 * MIB,
  unpacked: 2048 * MIB,
  checkout: 4096 * MIB,
  input: 4 * MIB,
  httpBody: MIB,
};

export const formatBytes = (bytes: number) =>
  bytes >= MIB ? `${Math.round(bytes / MIB)} MiB` : `${Math.round(bytes / 1024)} KiB`;
