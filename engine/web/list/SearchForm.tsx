import { type FormEvent, type KeyboardEvent, type ReactNode, useRef } from 'react';

/** The key code of a key that an input method has handled. Safari gives no other sign of it. */
const IME_KEY_CODE = 229;

/** A scanner types where the caret is. With the last code selected, the next one replaces it. */
function selectText(element: EventTarget | null): void {
  if (element instanceof HTMLInputElement && element.type === 'text' && !element.readOnly) element.select();
}

/** A form that Enter submits, unless that Enter confirms a word in an input method. */
export function SearchForm({
  onSearch,
  ...props
}: {
  id?: string;
  className: string;
  onSearch: () => void;
  children: ReactNode;
}): ReactNode {
  const isComposing = useRef(false);
  const ignoreComposingEnter = (event: KeyboardEvent): void => {
    const { key, keyCode } = event;
    if (key === 'Enter' && (isComposing.current || keyCode === IME_KEY_CODE)) event.preventDefault();
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    selectText(document.activeElement);
    onSearch();
  };
  return (
    <form
      {...props}
      role="search"
      onCompositionStart={() => (isComposing.current = true)}
      onCompositionEnd={() => (isComposing.current = false)}
      onFocus={({ target }) => selectText(target)}
      onKeyDown={ignoreComposingEnter}
      onSubmit={submit}
    />
  );
}
