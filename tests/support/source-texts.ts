import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

export function sourceFiles(...folders) {
  return folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => join(folder, name)),
  );
}

/** Every string literal in the engine and the plugins that has Chinese in it, but for lists of spellings to recognise. */
export function sourceTexts() {
  const texts = new Set();
  const visit = (node) => {
    const isText = ts.isStringLiteral(node) || ts.isJsxText(node) || ts.isTemplateLiteralToken(node);
    const isSpelling =
      isText &&
      (ts.isArrayLiteralExpression(node.parent) ||
        node.parent.operatorToken?.kind === ts.SyntaxKind.EqualsEqualsEqualsToken);
    if (isText && !isSpelling && /[\p{Script=Han}、；：]/u.test(node.text)) texts.add(node.text);
    ts.forEachChild(node, visit);
  };
  for (const file of sourceFiles('engine', 'plugins'))
    visit(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true));
  return [...texts];
}
