// Prints, as JSON, which of the user's files the source in the first argument imports.
// It runs none of them.

const fs = require("fs");
// @ts-expect-error Node's type definitions leave `globalPaths` out.
const { createRequire, globalPaths } = require("module");

/** @typedef {{ type: string, [field: string]: any }} Syntax */

/**
 * Parses with the parser that Node carries for itself. A file that cannot be parsed imports nothing,
 * so no other file is taken for its module.
 * @param {string} path
 * @returns {Syntax}
 */
function parse(path) {
  for (const sourceType of ["script", "module"]) {
    try {
      const parser = createRequire(path)("internal/deps/acorn/acorn/dist/acorn");
      const options = { ecmaVersion: "latest", sourceType, allowReturnOutsideFunction: true };
      return parser.parse(fs.readFileSync(path, "utf8").replace(/^\uFEFF/, ""), options);
    } catch {
      continue;
    }
  }
  return { type: "Program" };
}

/**
 * @param {Syntax} tree
 * @param {(node: Syntax) => boolean} enters
 * @returns {Syntax[]}
 */
function nodesOf(tree, enters) {
  const nodes = [tree];
  for (const node of nodes) {
    for (const child of Object.values(node).flat()) {
      if (child && typeof child.type === "string" && enters(child)) nodes.push(child);
    }
  }
  return nodes;
}

/**
 * The name that a node imports, if it does and spells it out.
 * @param {Syntax} node
 * @returns {unknown}
 */
function importedName(node) {
  const isRequire = node.type === "CallExpression" && node.callee.name === "require";
  const name = isRequire ? node.arguments[0] : node.source;
  return name && (name.quasis ? name.quasis[0].value.cooked : name.value);
}

/**
 * The user's own code that a file imports; packages and Node's modules are left out.
 * @param {string} path
 * @returns {string[]}
 */
function modulesOf(path) {
  const files = [];
  for (const name of nodesOf(parse(path), () => true).map(importedName)) {
    try {
      if (typeof name === "string") files.push(createRequire(path).resolve(name));
    } catch {
      continue;
    }
  }
  return files.filter((file) => /\.[cm]?js$/.test(file) && !file.includes("/node_modules/"));
}

/**
 * Whether it neither prints, nor calls `main`, nor asks if it is the main file, when it is run.
 * @param {string} path
 * @returns {boolean}
 */
function isInert(path) {
  const topLevel = nodesOf(parse(path), (node) => !/Function|Class/.test(node.type));
  return !topLevel.some((node) => {
    const callee = node.type === "CallExpression" ? node.callee : {};
    const asksIfMain = node.type === "MemberExpression" && node.property.name === "main";
    const prints = callee.property && ["log", "write"].includes(callee.property.name);
    return asksIfMain || callee.name === "main" || (prints && callee.object.name !== "Math");
  });
}

const source = fs.realpathSync(process.argv[1]);
const seen = new Set([source]);
for (const path of seen) modulesOf(path).forEach((file) => seen.add(file));
seen.delete(source);
const modules = [...seen];
console.log(
  JSON.stringify({ executable: process.execPath, globalPaths, modules, isInert: isInert(source) }),
);
