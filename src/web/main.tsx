import '@fontsource-variable/nunito/wght.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './shell/input.ts';
import { render } from 'preact';
import { App } from './shell/app.tsx';
import { BASE_PATH, installRouter } from './shell/router.ts';
import { applyTheme } from './shell/theme.ts';

applyTheme();
installRouter();
render(<App />, document.getElementById('app') as HTMLElement);

// Service workers need HTTPS or localhost. Registration may fail, since only offline loading depends on it.
// When mounted under a base path, the host application controls the site's service workers.
if (import.meta.env.PROD && BASE_PATH === '') {
  addEventListener('load', () => navigator.serviceWorker?.register('/service-worker.js').catch(() => {}));
}
