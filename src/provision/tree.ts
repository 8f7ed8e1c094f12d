// A program that is a tree of files: from its makers' archive, or from the packages of conda-forge that a lock names.
import { join } from "node:path";
import { Fault } from "../base/errors.ts";
import { listFiles, remove, sha256, sha256File } from "../base/files.ts";
import { downloadVerified, fromFirst, unpack } from "./archive.ts";
import type { ProvisionContext, Wanted } from "./context.ts";
import { sha256Integrity } from "./integrity.ts";
import type { Provisioned } from "./store.ts";

export interface TreeSource {
  /** Unpacked in this order, into one folder. The last is the program's own. */
  archives: { url: string; sha256: string }[];
  /** The path of the executable in that folder. Without it, the one of the wanted name in a `bin`. */
  executable?: string;
}

/** How a lock or the store names it. */
export const stampOf = ({ archives }: TreeSource) => ({
  url: archives.at(-1)?.url ?? "",
  integrity: sha256Integrity(sha256(archives.map((archive) => archive.sha256).join())),
});

export async function provisionTree(
  wanted: Wanted,
  sources: TreeSource[],
  context: ProvisionContext,
): Promise<Provisioned> {
  const { store } = context;
  const stored = store.stamp(wanted.key)?.source.integrity;
  const intact = sources.some((source) => stampOf(source).integrity === stored) && store.intact(wanted.key);
  if (intact) return intact;
  return await store.add(wanted.key, (draft) =>
    fromFirst(wanted.key, sources, async (source) => {
      const [archive, tree] = [join(draft, "archive"), join(draft, "tree")];
      remove(tree);
      // The size of one package says nothing of the whole.
      const told =
        source.archives.length > 1 ? { ...context, progress: () => context.progress(wanted.key, 0, 0) } : context;
      for (const { url, sha256: digest } of source.archives) {
        await downloadVerified({ address: url, what: wanted.key, integrity: sha256Integrity(digest) }, archive, told);
        await unpack(archive, url, tree, context);
      }
      remove(archive);
      const executable =
        source.executable ?? listFiles(tree).find((path) => `/${path}`.endsWith(`/bin/${wanted.executable}`));
      if (!executable) throw new Fault(`${stampOf(source).url} has no bin/${wanted.executable}.`);
      const binary = join(tree, executable);
      await wanted.verify(binary);
      return { source: stampOf(source), executable, sha256: await sha256File(binary) };
    }),
  );
}
