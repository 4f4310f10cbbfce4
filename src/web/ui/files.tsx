import type { VNode } from 'preact';
import { GridplayError } from '../../core/errors.ts';
import type { MatchRecord } from '../../core/index.ts';
import { showErrorToast } from '../shell/toast.tsx';
import { Icon } from './icon.tsx';

const MAX_FILE_MB = 32;

interface FileButtonProps {
  readonly children: string;
  readonly variant?: string;
  onOpen(text: string, fileName: string): unknown;
  onError?(error: unknown): void;
}

export function FileButton({
  children,
  variant = '',
  onOpen,
  onError = showErrorToast,
}: FileButtonProps): VNode {
  async function openFile(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    try {
      if (file) await onOpen(await readFileText(file), file.name);
    } catch (error) {
      onError(error);
    }
    // Reset the input, or selecting the same file again would fire no `change` event.
    input.value = '';
  }
  return (
    <label class={`button ${variant}`}>
      <Icon name="upload" />
      {children}
      <input class="unseen" type="file" onChange={(event) => openFile(event.currentTarget)} />
    </label>
  );
}

export function downloadRecord(id: string, record: MatchRecord): void {
  downloadText(`${record.game}-${id}.json`, `${JSON.stringify(record)}\n`);
}

export function downloadText(fileName: string, text: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}

function readFileText(file: File): Promise<string> {
  if (file.size > MAX_FILE_MB * 2 ** 20) {
    throw new GridplayError('too-large', `${file.name} is larger than ${MAX_FILE_MB} MB.`);
  }
  // Unlike `file.text()`, a FileReader honours a UTF-16 byte order mark.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
