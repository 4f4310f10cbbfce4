import { chromium } from 'playwright-core';
import { findProgram } from './programs.ts';

/** Undefined where Chromium is absent: use `describe.skipIf(!CHROMIUM)`. */
export const CHROMIUM = findProgram('chromium', 'chromium-browser', 'google-chrome');

/** Settings for `browser.newContext`. */
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

const NO_BACKGROUND_TRAFFIC = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

// Chromium reads only the last --disable-features, so this list repeats what the tests need of Playwright's.
const DISABLED_FEATURES = [
  'AimEnabled',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
  // These start two more renderer processes for each context, at about 1 s of CPU time.
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
];

/** A headless Chromium, which the caller closes. */
export function launchBrowser({ args = [] } = {}) {
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-gpu', `--disable-features=${DISABLED_FEATURES}`, ...NO_BACKGROUND_TRAFFIC, ...args],
  });
}
