import './share.css';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { addBasePath } from '../shell/router.ts';
import { useLoading } from './await.tsx';
import { Button } from './button.tsx';

const MAX_QR_TEXT_LENGTH = 700;

export function ShareLink({ label, path }: { label: string; path: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const [copiedUrl, setCopiedUrl] = useState('');
  const url = location.origin + addBasePath(path);

  async function copyUrl(): Promise<void> {
    input.current?.select();
    // `navigator.clipboard` is undefined over plain HTTP, where only `execCommand` can copy.
    if (navigator.clipboard) await navigator.clipboard.writeText(url);
    else if (!document.execCommand('copy')) return;
    setCopiedUrl(url);
  }

  return (
    <div class="share">
      <label class="field">
        <span>{label}</span>
        <input
          ref={input}
          class="input"
          readOnly
          value={url}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <Button icon={copiedUrl === url ? 'check' : 'link'} onClick={copyUrl}>
        <span aria-live="polite">{copiedUrl === url ? 'Copied' : 'Copy'}</span>
      </Button>
    </div>
  );
}

export function QrCode({ path }: { path: string }): VNode | null {
  const url = location.origin + addBasePath(path);
  const fitsQrCode = url.length <= MAX_QR_TEXT_LENGTH;
  const { value: svg } = useLoading(async () => {
    if (!fitsQrCode) return undefined;
    return (await import('qrcode')).default.toString(url, {
      type: 'svg',
      margin: 3,
      color: { dark: '#35271b' },
    });
  }, [url]);
  if (!fitsQrCode) return null;
  return (
    <div class="qr">
      {svg && <img src={`data:image/svg+xml,${encodeURIComponent(svg)}`} alt="QR code of the link" />}
    </div>
  );
}
