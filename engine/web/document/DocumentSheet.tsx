import type { ReactNode } from 'react';
import type { BlockView, DocumentView } from '../../schema/view/document-view.ts';
import { RuledEntries } from '../print/PrintLayout.tsx';
import './document.css';

function LinesTable({ columns, rows }: BlockView & { kind: 'lines' }): ReactNode {
  return (
    <table className="ruled">
      <thead>
        <tr>
          {columns.map(({ title, align, percent }, index) => (
            <th key={index} scope="col" style={{ width: `${percent}%`, textAlign: align }}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((texts, line) => (
          <tr key={line}>
            {texts.map((text, index) => (
              <td key={index} style={{ textAlign: columns[index]?.align }}>
                {text}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Block({ block }: { block: BlockView }): ReactNode {
  switch (block.kind) {
    case 'heading': {
      const Heading = `h${block.level}` as const;
      return <Heading>{block.text}</Heading>;
    }
    case 'text':
      return <p style={{ textAlign: block.align }}>{block.text}</p>;
    case 'fields':
      return <RuledEntries lines={block.rows.map((row) => row.map(({ title, text }) => [title, text]))} />;
    case 'lines':
      return <LinesTable {...block} />;
    case 'totals':
      return (
        <table className="document-totals">
          <tbody>
            {block.entries.map(({ title, text }, index) => (
              <tr key={index}>
                <th scope="row">{title}</th>
                <td>{text || '—'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      );
    case 'qr':
      return (
        <figure className="document-qr">
          <img src={block.picture} alt={block.caption || 'QR'} />
          <figcaption>{block.caption}</figcaption>
        </figure>
      );
    case 'signatures':
      return (
        <div className="document-signatures">
          {block.signatures.map(({ title, caption, picture }, index) => (
            <figure key={index}>
              <div>{picture && <img src={picture} alt={title} />}</div>
              <figcaption>{[title, caption].join('\n')}</figcaption>
            </figure>
          ))}
        </div>
      );
  }
}

/** One long sheet on the screen, which the browser breaks into pages when it prints. */
export function DocumentSheet({ document }: { document: DocumentView }): ReactNode {
  const { warning, blocks, issueNote } = document;
  return (
    <main className="sheet document">
      {warning && <p className="document-warning">{warning}</p>}
      {blocks.map((block, index) => (
        <Block key={index} block={block} />
      ))}
      {issueNote && <p className="document-issue">{issueNote}</p>}
    </main>
  );
}
