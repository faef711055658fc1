import { memoize } from 'lodash-es';
import { Component, type ComponentType, createElement, lazy, type ReactNode, Suspense } from 'react';
import { PLUGIN_ASSETS } from '../../schema/protocol.ts';

const lazyComponent = memoize((url: string) =>
  lazy(() => import(/* @vite-ignore */ url) as Promise<{ default: ComponentType<object> }>),
);

interface Props<P> {
  kind: 'cells' | 'screens';
  /** The name as a schema gives it: `plugin/component`. */
  name: string;
  componentProps: P;
  loadingFallback: ReactNode;
  errorFallback: ReactNode;
  /** A component that has failed is tried again when this changes. */
  resetKey: unknown;
}

/** Loads a component of an external plugin on demand. If it fails, the rest of the screen stays. */
export class PluginComponent<P extends object> extends Component<Props<P>, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidUpdate({ resetKey }: Props<P>, { hasFailed }: { hasFailed: boolean }): void {
    if (hasFailed && resetKey !== this.props.resetKey) this.setState({ hasFailed: false });
  }

  override render(): ReactNode {
    const { kind, name, componentProps, loadingFallback, errorFallback } = this.props;
    if (this.state.hasFailed) return errorFallback;
    return (
      <Suspense fallback={<span className="plugin-loading">{loadingFallback}</span>}>
        {createElement(lazyComponent(`${PLUGIN_ASSETS}${name.replace('/', `/${kind}/`)}.js`), componentProps)}
      </Suspense>
    );
  }
}
