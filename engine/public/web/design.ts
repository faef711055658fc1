/** For a screen that edits schemas, as the designer does: its calls, its forms, and JSON text and patches. */
export {
  type AvailableAction,
  type Choice,
  type Design,
  DESIGNER,
  DESIGNER_SCREEN,
  DRAFT_LIMITS,
  type DraftPreview,
  type DraftProblem,
  type FieldChoice,
  type Overview,
  type PageLocation,
  type PatchFile,
  PREVIEW_ROWS,
  type PublishReply,
  type Version,
  type VersionChange,
} from '../../schema/design/protocol.ts';
export { type FormName, FORMS, inputNameOf, VALUE_TITLES } from '../../schema/design/forms.ts';
export { depthOf, inlineJson, jsonText } from '../../schema/design/json-text.ts';
export { applyPatch, patchBetween } from '../../schema/design/page-patch.ts';
export { validationMessage } from '../../schema/field-types/form-schema.ts';
export { loadValidator } from '../../web/form/load-validator.ts';
