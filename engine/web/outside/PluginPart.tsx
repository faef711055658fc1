import { memoize } from 'lodash-es';
import { Component, type ComponentType, createElement, lazy, type ReactNode, Suspense } from 'react';
import { PLUGIN_ASSETS } from '../../schema/protocol.ts';

const componentAt = memoize((url: string) =>
  lazy(() => import(/* @vite-ignore */ url) as Promise<{ default: ComponentType<object> }>),
);

interface Props<Given> {
  kind: 'cells' | 'screens';
  /** The name as a schema gives it: `plugin/component`. */
  name: string;
  given: Given;
  waiting: ReactNode;
  failed: ReactNode;
  /** A component that has failed is tried again when this changes. */
  subject: unknown;
}

/** Loads a component of an external plugin on demand. If it fails, the rest of the screen stays. */
export class PluginPart<Given extends object> extends Component<Props<Given>, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidUpdate({ subject }: Props<Given>, { hasFailed }: { hasFailed: boolean }): void {
    if (hasFailed && subject !== this.props.subject) this.setState({ hasFailed: false });
  }

  override render(): ReactNode {
    const { kind, name, given, waiting, failed } = this.props;
    if (this.state.hasFailed) return failed;
    return (
      <Suspense fallback={<span className="plugin-loading">{waiting}</span>}>
        {createElement(componentAt(`${PLUGIN_ASSETS}${name.replace('/', `/${kind}/`)}.js`), given)}
      </Suspense>
    );
  }
}
