/** A name and the host's version. A plain program has none, which its receipt gives as "unknown". */
export const withVersion = (name: string, { version, pin }: { version: string | null; pin?: string | null }) =>
  [name, version === "unknown" ? undefined : (version ?? pin)].filter(Boolean).join(" ");
