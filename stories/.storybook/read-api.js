// Reads the props of each component, and the options and result of each hook, from the types and comments in
// the source. Storybook's own docgen knows only components, so TypeScript is asked directly.
import { resolve } from "node:path";
import ts from "typescript";

export const root = resolve(import.meta.dirname, "../..");

export function compilerOptions() {
  const { config } = ts.readConfigFile(resolve(root, "tsconfig.json"), ts.sys.readFile);
  return ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, root).options;
}

const isOurs = (declaration) => !declaration.getSourceFile().fileName.includes("/node_modules/");
const oneLine = (text = "") => text.replace(/\s+/g, " ").trim();

function commentOf(declaration) {
  const doc = ts.getJSDocCommentsAndTags(declaration).findLast(ts.isJSDoc);
  const defaultTag = doc?.tags?.find((tag) => tag.tagName.text === "default");
  return {
    description: oneLine(ts.getTextOfJSDocComment(doc?.comment)),
    defaultValue: defaultTag && oneLine(ts.getTextOfJSDocComment(defaultTag.comment)).replaceAll("`", ""),
  };
}

/** The type as it is written. `detail` spells out a name or an object that is too long for a table. */
function typeOf(checker, declaration) {
  if (ts.isMethodSignature(declaration)) {
    const parameters = declaration.parameters.map((parameter) => parameter.getText()).join(", ");
    return { summary: oneLine(`(${parameters}) => ${declaration.type.getText()}`) };
  }
  const node = declaration.type;
  if (ts.isTypeLiteralNode(node) && node.getText().includes("\n")) {
    return { summary: "object", detail: node.getText() };
  }
  const summary = oneLine(node.getText()).replace("<K>", "");
  const alias = checker.getTypeFromTypeNode(node).aliasSymbol?.declarations?.[0];
  const isWorthShowing = alias && isOurs(alias) && ts.isTypeReferenceNode(node) && !alias.typeParameters;
  return { summary, detail: isWorthShowing ? alias.type.getText() : undefined };
}

/** The members that askback declares, without those that come from `HTMLAttributes`. */
function membersOf(checker, type) {
  const variants = type.isUnion() ? type.types : [type];
  const isRequired = (name) =>
    variants.every((variant) => {
      const member = variant.getProperty(name);
      return member && !(member.flags & ts.SymbolFlags.Optional);
    });
  return variants
    .flatMap((variant) => variant.getProperties())
    .flatMap(({ name, declarations }) => {
      const declaration = declarations?.find(isOurs);
      if (!declaration) return [];
      return {
        name,
        required: isRequired(name),
        type: typeOf(checker, declaration),
        ...commentOf(declaration),
      };
    });
}

/** An object's members each get a row, and a list gets one row of its own. */
function inputsOf(checker, parameter) {
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(parameter));
  if (!checker.isArrayType(type)) return membersOf(checker, type);
  const declaration = parameter.valueDeclaration;
  return {
    name: parameter.name,
    required: true,
    type: typeOf(checker, declaration),
    ...commentOf(declaration),
  };
}

function describe(checker, symbol) {
  const [signature] = checker.getTypeOfSymbol(symbol).getCallSignatures();
  const [first] = signature.parameters;
  const inputs = signature.parameters.flatMap((parameter) => inputsOf(checker, parameter));
  return {
    description: oneLine(ts.displayPartsToString(symbol.getDocumentationComment(checker))),
    inputs: inputs.sort((a, b) => Number(b.required) - Number(a.required)),
    result: membersOf(checker, signature.getReturnType()),
    takesElementProps: Boolean(first && checker.getTypeOfSymbol(first).getProperty("className")),
  };
}

/** Everything that `askback/react` exports, other than types, by name. */
export function readApi() {
  const entry = resolve(root, "packages/react/src/index.ts");
  const program = ts.createProgram([entry], { ...compilerOptions(), types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  return Object.fromEntries(
    exported
      .map((alias) => [alias.name, checker.getAliasedSymbol(alias)])
      .filter(([, symbol]) => symbol.flags & ts.SymbolFlags.Value)
      .map(([name, symbol]) => [name, describe(checker, symbol)]),
  );
}

/** Gives the result of `readApi` to the stories, as `virtual:api`. It is read once, when Storybook starts. */
export const apiPlugin = () => ({
  name: "askback-api",
  resolveId: (id) => (id === "virtual:api" ? "\0virtual:api" : undefined),
  load: (id) => (id === "\0virtual:api" ? `export default ${JSON.stringify(readApi())};` : undefined),
});
