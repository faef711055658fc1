/** Turns a snapshot into what one reader sees: in their language, without what is hidden from them, and masked. */
import { compact, mapValues } from 'lodash-es';
import { canBeRevealed, mask } from '../../schema/access.ts';
import { chooseLanguage, type Language } from '../../schema/languages.ts';
import { fillPlaceholders, isImage, placeholdersOf } from '../../schema/protocol.ts';
import type { BlockView, DocumentView, EntryView } from '../../schema/view/document-view.ts';
import { type Context, publicUrl } from '../runtime.ts';
import { columnPercents, pairEntries } from './layout.ts';
import { MAX_QR_BYTES, qrPicture } from './pictures.ts';
import {
  restrictSnapshot,
  type VisibleField,
  type VisibleRows,
  type VisibleSnapshot,
} from './restrict-snapshot.ts';
import type { Snapshot, SnapshotBlock, SnapshotColumn, Wording } from './snapshot.ts';

export interface ReadOptions {
  language?: Language;
  /** Shows personal details in full. The caller checks the grant, and logs it. */
  isRevealed: boolean;
  /** What a QR code's path is appended to, unless the region has a public origin. */
  origin: string;
}

type BlockOf<Kind> = SnapshotBlock & { kind: Kind };
type Texts = Partial<Record<string, string>>;

/** XML cannot hold most control characters, nor these code points. Line breaks and tabs stay. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Surrogate}\uFFFE\uFFFF]/gu;

const dataUrl = (mediaType: string, content: Buffer): string =>
  `data:${mediaType};base64,${content.toString('base64')}`;

class Resolver {
  /** The titles of the personal details that have been resolved and can be revealed. */
  readonly personalTitles = new Set<string>();
  private readonly language: Language;
  private readonly texts: Texts;

  constructor(
    private readonly context: Context,
    languages: Language[],
    private readonly visible: VisibleSnapshot,
    private readonly options: ReadOptions,
  ) {
    this.language = chooseLanguage(languages, options.language);
    this.texts = this.maskedTexts(visible.own)[0] ?? {};
  }

  /** A value that the reader may not see leaves a gap. */
  fill(wording: Wording | undefined): string {
    return fillPlaceholders(this.inLanguage(wording ?? ''), (key) => this.texts[key] ?? '');
  }

  /** Undefined if nothing of the block is left for this reader. */
  async block(block: SnapshotBlock): Promise<BlockView | undefined> {
    switch (block.kind) {
      case 'heading':
      case 'text': {
        const text = this.fill(block.text);
        return text.trim() ? { ...block, text } : undefined;
      }
      case 'fields': {
        const rows = pairEntries(this.entries(block.columns));
        return rows.length > 0 ? { kind: 'fields', rows } : undefined;
      }
      case 'totals': {
        const entries = this.entries(block.columns).map(({ title, text }) => ({ title, text }));
        return entries.length > 0 ? { kind: 'totals', entries } : undefined;
      }
      case 'lines':
        return this.lines(block);
      case 'qr':
        return this.qr(block);
      case 'signatures':
        return this.signatures(block);
    }
  }

  private inLanguage(wording: Wording): string {
    const text = typeof wording === 'string' ? wording : (wording[this.language] ?? '');
    return text.replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '');
  }

  private maskOf(field: VisibleField | undefined): VisibleField['personal'] {
    return field && !(this.options.isRevealed && canBeRevealed(field)) ? field.personal : undefined;
  }

  private maskedTexts({ fields, rows }: VisibleRows): Texts[] {
    for (const [key, field] of Object.entries(fields))
      if (canBeRevealed(field) && rows.some((row) => row[key])) this.personalTitles.add(field.title);
    return rows.map((row) =>
      mapValues(row, (wording, key) => {
        const [text, kind] = [this.inLanguage(wording), this.maskOf(fields[key])];
        return text && kind ? mask(text, kind) : text;
      }),
    );
  }

  /** A value of the own row that the reader sees in full. Part of a picture's key or of a code is of no use. */
  private wholeText(key: string): string | undefined {
    return this.maskOf(this.visible.own.fields[key]) ? undefined : this.texts[key];
  }

  private entries(columns: SnapshotColumn[]): (EntryView & { wide?: boolean })[] {
    return columns
      .filter(({ key, hideEmpty }) => key in this.visible.own.fields && (this.texts[key] || !hideEmpty))
      .map(({ key, title, wide }) => ({ title: this.inLanguage(title), text: this.texts[key] ?? '', wide }));
  }

  private lines(block: BlockOf<'lines'>): BlockView | undefined {
    const visible = this.visible.tables.get(block);
    if (!visible) return undefined;
    const lines = this.maskedTexts(visible);
    const columns = block.columns.filter(
      ({ key, hideEmpty }) => key in visible.fields && (!hideEmpty || lines.some((line) => line[key])),
    );
    if (columns.length === 0) return undefined;
    const titles = columns.map(({ title }) => this.inLanguage(title));
    const rows = lines.map((line) => columns.map(({ key }) => line[key] ?? ''));
    return {
      kind: 'lines',
      columns: columnPercents(titles, rows).map((percent, index) => ({
        title: titles[index] ?? '',
        align: columns[index]?.isNumber ? 'right' : 'left',
        percent,
      })),
      rows,
    };
  }

  private qr({ content, caption }: BlockOf<'qr'>): BlockView | undefined {
    if (!placeholdersOf(content).every((key) => this.wholeText(key))) return undefined;
    // The template says whether the code is an address. A value cannot make it one, or change its path.
    const isAddress = /^(\/|https?:\/\/)/.test(content);
    const filled = fillPlaceholders(content, (key) =>
      (isAddress ? encodeURIComponent : String)(this.texts[key] ?? ''),
    );
    const address = content.startsWith('/') ? publicUrl(this.context, filled) : filled;
    const text = isAddress && address.startsWith('/') ? this.options.origin + address : address;
    if (Buffer.byteLength(text) > MAX_QR_BYTES) return { kind: 'text', text, align: 'left' };
    return { kind: 'qr', picture: dataUrl('image/png', qrPicture(text)), caption: this.fill(caption) };
  }

  private async signatures({ signatures }: BlockOf<'signatures'>): Promise<BlockView> {
    const views = signatures.map(async ({ title, picture, caption }) => {
      const key = picture && this.wholeText(picture);
      const file = key && isImage(key) ? await this.context.runtime.files.get(key) : undefined;
      return {
        title: this.inLanguage(title),
        caption: this.fill(caption).trim(),
        picture: file && dataUrl(file.mediaType, file.content),
      };
    });
    return { kind: 'signatures', signatures: await Promise.all(views) };
  }
}

export async function resolveDocument(
  context: Context,
  snapshot: Snapshot,
  options: ReadOptions,
): Promise<Pick<DocumentView, 'title' | 'blocks'> & { personalTitles: string[] }> {
  const resolver = new Resolver(
    context,
    snapshot.languages,
    await restrictSnapshot(context, snapshot),
    options,
  );
  const blocks = await Promise.all(snapshot.blocks.map((block) => resolver.block(block)));
  return {
    title: resolver.fill(snapshot.title).replace(/\s+/g, ' ').trim(),
    blocks: compact(blocks),
    personalTitles: [...resolver.personalTitles],
  };
}
