import { Component, type ReactNode, Suspense } from 'react';
import { ErrorAlert } from './ErrorAlert.tsx';
import { t } from './language.ts';

/**
 * Wraps components whose code is loaded on demand. If loading fails, it shows an error and the rest of the screen
 * stays.
 */
export class LazyBoundary extends Component<
  { fallback?: ReactNode; children: ReactNode },
  { hasFailed: boolean }
> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed)
      return <Suspense fallback={this.props.fallback}>{this.props.children}</Suspense>;
    return (
      <ErrorAlert
        error={new Error(t('这部分页面没能加载，请检查网络后重试'))}
        retry={() => location.reload()}
      />
    );
  }
}
