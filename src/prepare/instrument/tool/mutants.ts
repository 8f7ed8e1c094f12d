// Stryker puts every mutant into one copy of a file, each behind a switch. Our runtime takes the place of its own.
import type { NodePath, types } from "@babel/core";
import type { Mutation, Position } from "./protocol.ts";
import type { Rewrite, Rewriter } from "./rewriter.ts";

interface StrykerMutant {
  mutatorName: string;
  replacement: string;
  /** Its lines count from 0. */
  location: { start: Position; end: Position };
  statusReason?: string;
}

const OPTIONS = { plugins: null, excludedMutations: [], ignorers: [] };
const SILENT = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false };

const HELPERS = `
function stryCov_9fa48(...ids) { for (const id of ids) __tuiproofHit(Number(id)); }
function stryMutAct_9fa48(id) { return __tuiproof().isActive(__tuiproofSlot(Number(id))); }`;

function mutationOf({ mutatorName, replacement, location: { start, end }, statusReason }: StrykerMutant): Mutation {
  const fromOne = ({ line, column }: Position) => ({ line: line + 1, column });
  const place = { ...fromOne(start), end: fromOne(end) };
  return { kind: "mutant", ...place, mutator: mutatorName, replacement, equivalent: statusReason };
}

function isStrykers(statement: types.Statement): boolean {
  const isHelper = (node: types.Node | null | undefined) =>
    node?.type === "Identifier" && /^stry(NS|Cov|MutAct)_/.test(node.name);
  if (statement.type === "FunctionDeclaration") return isHelper(statement.id);
  const expression = statement.type === "ExpressionStatement" ? statement.expression : undefined;
  return expression?.type === "CallExpression" && isHelper(expression.callee) && !expression.arguments.length;
}

/** Tells the runtime what the plugin waits for, so that a slow pass is not taken for a failure. */
function markWaits(program: NodePath<types.Program>, t: typeof types): void {
  const call = (name: string, ...given: types.Expression[]) =>
    t.callExpression(t.memberExpression(t.callExpression(t.identifier("__tuiproof"), []), t.identifier(name)), given);
  const marked = new WeakSet<types.Node>();
  const mark = (path: NodePath<types.Expression>, wrap: (node: types.Expression) => types.Expression) => {
    if (!marked.has(path.node) && marked.add(path.node)) path.replaceWith(wrap(path.node));
  };
  program.traverse({
    AwaitExpression: (path) => mark(path, (node) => t.sequenceExpression([call("enter"), call("leave", node)])),
    CallExpression(path) {
      const { callee } = path.node;
      if (t.isMemberExpression(callee) && t.isIdentifier(callee.property, { name: "then" }))
        mark(path, (node) => call("follow", node));
    },
  });
}

export async function withMutants(rewriter: Rewriter): Promise<Rewrite> {
  const { Instrumenter } = await rewriter.import("@stryker-mutator/instrumenter");
  return async (name, content) => {
    const { files, mutants } = await new Instrumenter(SILENT).instrument([{ name, content, mutate: true }], OPTIONS);
    const code = rewriter.transform(name, files[0].content, (program) => {
      for (const statement of program.get("body")) if (isStrykers(statement.node)) statement.remove();
      markWaits(program, rewriter.babel.types);
    });
    return { code: code + HELPERS, places: mutants.map(mutationOf) };
  };
}
