import { memoize } from 'lodash-es';
import { Component, type ComponentType, createElement, lazy, type ReactNode, Suspense } from 'react';
import { type AppConfig, useAppState } from '../app-state.ts';

const lazyComponent = memoize((path: string, importModule: AppConfig['importPluginModule']) =>
  lazy(() => importModule<ComponentType<object>>(path)),
);

interface Props {
  kind: 'cells' | 'inputs' | 'screens';
  /** The name as a schema gives it: `plugin/component`. */
  name: string;
  componentProps: object;
  loadingFallback: ReactNode;
  errorFallback: ReactNode;
  /** A component that has failed is tried again when this changes. */
  resetKey: unknown;
}

function LoadedComponent({ kind, name, componentProps }: Props): ReactNode {
  const { importPluginModule } = useAppState();
  const path = `${name.replace('/', `/${kind}/`)}.js`;
  return createElement(lazyComponent(path, importPluginModule), componentProps);
}

/** Loads a component of a project's plugin on demand. If it fails, the rest of the screen stays. */
export class PluginComponent extends Component<Props, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidUpdate({ resetKey }: Props, { hasFailed }: { hasFailed: boolean }): void {
    if (hasFailed && resetKey !== this.props.resetKey) this.setState({ hasFailed: false });
  }

  override render(): ReactNode {
    if (this.state.hasFailed) return this.props.errorFallback;
    return (
      <Suspense fallback={<span className="plugin-loading">{this.props.loadingFallback}</span>}>
        <LoadedComponent {...this.props} />
      </Suspense>
    );
  }
}
