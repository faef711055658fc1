/** Writes the declarations of `qiping/plugin` and `qiping/web` into dist/types. `tsc` has checked the source, so this only prints. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const root = join(import.meta.dirname, '..');
const outDir = join(root, 'dist/types');
const ENTRIES = ['engine/public/plugin.ts', 'engine/public/web.ts'];

const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
const program = ts.createProgram(
  ENTRIES.map((entry) => join(root, entry)),
  {
    ...options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: root,
    outDir,
  },
);

/** @param {ts.Statement} statement */
const isSideEffectImport = (statement) => ts.isImportDeclaration(statement) && !statement.importClause;

/**
 * Style sheets and polyfills are not in the package, so a plugin's compiler could not find them.
 * @type {ts.TransformerFactory<ts.SourceFile | ts.Bundle>}
 */
const dropSideEffectImports = () => (file) =>
  ts.isSourceFile(file)
    ? ts.factory.updateSourceFile(
        file,
        file.statements.filter((statement) => !isSideEffectImport(statement)),
      )
    : file;

rmSync(outDir, { recursive: true, force: true });
const { diagnostics } = program.emit(undefined, undefined, undefined, true, {
  afterDeclarations: [dropSideEffectImports],
});
if (diagnostics.length > 0)
  throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
