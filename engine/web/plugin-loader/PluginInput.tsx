import type { ReactNode } from 'react';
import type { InputProps } from '../web-plugin.ts';
import { PluginComponent } from './PluginComponent.tsx';

/** The field's ordinary control is shown while the plugin's input is loading, and if it fails. */
export function PluginInput({ name, ...props }: InputProps & { name: string }): ReactNode {
  return (
    <PluginComponent
      kind="inputs"
      name={name}
      componentProps={props}
      resetKey={name}
      loadingFallback={props.children}
      errorFallback={props.children}
    />
  );
}
