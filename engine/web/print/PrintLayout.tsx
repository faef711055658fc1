import { PrinterOutlined } from '@ant-design/icons';
import { Button, QRCode, Spin } from 'antd';
import { Fragment, type ReactNode, useLayoutEffect, useRef } from 'react';
import { isEmpty } from '../../schema/json.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import type { RequestState } from '../useRequest.ts';
import { useRootClass } from '../useRootClass.ts';
import './print.css';

/** A screen for printing: A4 sheets under a toolbar that is not printed. */
export function PrintLayout({
  request,
  toolbar,
  children,
}: {
  request: RequestState<unknown>;
  toolbar?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { data, error, reload } = request;
  useRootClass('print-layout-open');
  return (
    <div className="print-layout">
      <div className="print-toolbar">
        <Button
          type="primary"
          icon={<PrinterOutlined aria-hidden />}
          disabled={!data}
          onClick={() => print()}
        >
          {t('打印')}
        </Button>
        {toolbar}
      </div>
      <ErrorAlert error={error} retry={reload} />
      {data ? children : !error && <Spin className="waiting" />}
    </div>
  );
}

const MIN_ZOOM = 0.3;

/** Fills the remaining space on a sheet, and shrinks its content until it fits. */
export function ShrinkToFit({ children }: { children: ReactNode }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [outer, inner] = [
      container.current as HTMLElement,
      container.current?.firstElementChild as HTMLElement,
    ];
    // Lines may wrap differently on paper than on screen, so 3% is left spare.
    const fits = (): boolean =>
      inner.getBoundingClientRect().height <= outer.getBoundingClientRect().height * 0.97;
    inner.style.zoom = '1';
    for (let zoom = 1; zoom > MIN_ZOOM && !fits(); zoom -= 0.02) inner.style.zoom = String(zoom);
  });
  return (
    <div ref={container} className="shrink-to-fit">
      <div>{children}</div>
    </div>
  );
}

/** A QR code of a URL. It is black on white in any theme, with a margin for the scanner. */
export function UrlQrCode({ address }: { address: string }): ReactNode {
  return (
    <QRCode
      className="url-qr-code"
      type="svg"
      bordered={false}
      color="#000"
      bgColor="#fff"
      errorLevel="M"
      value={new URL(address, location.origin).href}
    />
  );
}

/** A form's lines of titles and values, as a ruled table. A line has one pair or two. */
export function RuledTable({ lines }: { lines: Record<string, ReactNode>[] }): ReactNode {
  return <RuledEntries lines={lines.map((line) => Object.entries(line))} />;
}

/** Like `RuledTable`, for titles that may repeat. */
export function RuledEntries({ lines }: { lines: [title: string, value: ReactNode][][] }): ReactNode {
  return (
    <table className="ruled">
      <colgroup>
        <col className="title" />
        <col />
        <col className="title" />
        <col />
      </colgroup>
      <tbody>
        {lines.map((line, index) => (
          <tr key={index}>
            {line.map(([title, value], position, { length }) => (
              <Fragment key={position}>
                <th scope="row">{title}</th>
                <td colSpan={length === 1 ? 3 : 1}>{isEmpty(value) ? '—' : value}</td>
              </Fragment>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
