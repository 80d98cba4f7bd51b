// Cuts from the interpreter the C functions that nothing in a folder asks for, and the code that only they reach.
// The folder holds the scripts and the shared libraries that the interpreter will meet.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [nodeModules, folder, target] = process.argv.slice(2);
const { default: binaryen } = await import(pathToFileURL(`${nodeModules}/binaryen/index.js`));
const { Module } = WebAssembly;

function wanted(file) {
  const content = readFileSync(`${folder}/${file}`);
  return file.endsWith(".so") ? Module.imports(new Module(content)).map(({ name }) => name) : content.toString().match(/\w+/g);
}

const kept = new Set(readdirSync(folder).flatMap(wanted));
const stock = readFileSync(`${nodeModules}/pyodide/pyodide.asm.wasm`);
binaryen.setGenerateStackIR(true);
binaryen.setOptimizeStackIR(true);
const module = binaryen.readBinary(stock);
// With any more than Pyodide itself uses, the result could need a newer browser.
const features = "MutableGlobals NontrappingFPToInt BulkMemory BulkMemoryOpt SignExt ExceptionHandling ReferenceTypes Multivalue";
module.setFeatures(features.split(" ").reduce((all, name) => all | binaryen.Features[name], 0));
for (const { name } of Module.exports(new Module(stock))) if (!kept.has(name)) module.removeExport(name);
module.runPasses(["remove-unused-module-elements"]);
if (!module.validate()) throw new Error("The interpreter needs a feature that is not listed here.");
writeFileSync(target, module.emitBinary());
