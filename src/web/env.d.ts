/// <reference types="vite/client" />

declare module 'virtual:noto/*' {
  const url: string;
  export default url;
}

declare module 'zzfx' {
  export function zzfx(...parameters: readonly number[]): void;
}
