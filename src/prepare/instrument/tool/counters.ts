// Istanbul chooses what to count. Its counters live in memory, so each becomes a call of our runtime.
import type { NodePath, types } from "@babel/core";
import type { Counter, Position } from "./protocol.ts";
import type { Rewrite, Rewriter } from "./rewriter.ts";

type Range = { start: Position };

interface FileCoverage {
  statementMap: Record<string, Range>;
  fnMap: Record<string, { name: string; decl: Range }>;
  branchMap: Record<string, { loc: Range; locations: unknown[] }>;
}

/** By the way that Istanbul writes each, such as `s.3` and `b.0.1`. */
function countersOf({ statementMap, fnMap, branchMap }: FileCoverage): Map<string, Counter> {
  const counters = new Map<string, Counter>();
  for (const [id, { start }] of Object.entries(statementMap)) counters.set(`s.${id}`, { kind: "statement", ...start });
  for (const [id, { name, decl }] of Object.entries(fnMap))
    counters.set(`f.${id}`, { kind: "function", name, ...decl.start });
  for (const [id, { loc, locations }] of Object.entries(branchMap))
    for (const arm of locations.keys()) counters.set(`b.${id}.${arm}`, { kind: "branch", arm, ...loc.start });
  return counters;
}

function keyOf(node: types.Node): string | undefined {
  if (node.type !== "MemberExpression") return undefined;
  const { object, property } = node;
  if (property.type === "NumericLiteral") return `${keyOf(object)}.${property.value}`;
  // What Istanbul has added is at no place in the source.
  return property.type === "Identifier" && object.type === "CallExpression" && !node.loc ? property.name : undefined;
}

export function withCounters(rewriter: Rewriter): Rewrite {
  const { programVisitor } = rewriter.require("istanbul-lib-instrument");
  const t = rewriter.babel.types;
  return async (path, text) => {
    let counters = new Map<string, Counter>();
    const code = rewriter.transform(path, text, (program) => {
      const visitor = programVisitor(t, path);
      visitor.enter(program);
      const statements = [...program.node.body];
      counters = countersOf(visitor.exit(program).fileCoverage);
      program.node.body = statements;
      const indexes = new Map([...counters.keys()].map((key, index) => [key, index]));
      program.traverse({
        UpdateExpression(update: NodePath<types.UpdateExpression>) {
          const index = indexes.get(keyOf(update.node.argument) ?? "");
          if (index !== undefined)
            update.replaceWith(t.callExpression(t.identifier("__tuiproofHit"), [t.numericLiteral(index)]));
        },
      });
    });
    return { code, places: [...counters.values()] };
  };
}
