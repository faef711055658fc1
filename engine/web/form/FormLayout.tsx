import type { ObjectFieldTemplateProps } from '@rjsf/utils';
import { keyBy } from 'lodash-es';
import { createContext, type ReactNode, useContext, useEffect, useRef } from 'react';
import type { FormItemView, FormView, StepView } from '../../schema/view/views.ts';
import { isLongForm, isWideInput } from './form-inputs.ts';
import { FOCUSABLE } from './lines/cell-focus.ts';

interface Layout {
  form: FormView;
  step: number;
  /** Draws a table or a formula. RJSF draws only the inputs. */
  renderOther: (item: FormItemView) => ReactNode;
}

/** RJSF compares its own context deeply at every render, which a thousand lines would make slow. */
export const LayoutContext = createContext<Layout | undefined>(undefined);

/** Arranges a form in steps and sections. The other steps are only hidden, so that their uploads and scans go on. */
export function FormLayout({ properties }: ObjectFieldTemplateProps): ReactNode {
  const { form, step, renderOther } = useContext(LayoutContext) as Layout;
  const root = useRef<HTMLDivElement>(null);
  const hasSteps = form.steps.length > 1;
  // The input that had the focus has just been hidden with its step.
  useEffect(() => {
    if (hasSteps) root.current?.children[step]?.querySelector<HTMLElement>(FOCUSABLE)?.focus();
  }, [hasSteps, step]);
  const drawn = new Map(properties.map((property) => [property.name, property]));
  const inputs = keyBy(form.inputs, 'name');
  const renderItem = (item: FormItemView): ReactNode => {
    const input = inputs[item.name];
    const isWide = input ? isWideInput(input) : !item.result;
    return (
      <div key={item.name} className={isWide ? 'wide' : undefined}>
        {drawn.get(item.name)?.content ?? renderOther(item)}
      </div>
    );
  };
  const renderSection = ({ title, items }: StepView['sections'][number], index: number): ReactNode => {
    const shown = items.filter(({ name }) => !drawn.get(name)?.hidden);
    return (
      shown.length > 0 && (
        <fieldset key={index}>
          {title && <legend>{title}</legend>}
          <div className={isLongForm(form) ? 'form-grid long' : 'form-grid'}>{shown.map(renderItem)}</div>
        </fieldset>
      )
    );
  };
  return (
    <div ref={root}>
      {form.steps.map(({ sections }, index) => (
        <div key={index} hidden={index !== step}>
          {sections.map(renderSection)}
        </div>
      ))}
    </div>
  );
}
