import { Agent as HttpAgent, type IncomingMessage, request as requestHttp } from 'node:http';
import { Agent as HttpsAgent, request as requestHttps } from 'node:https';
import { posix } from 'node:path';
import { getErrorMessage } from '../../core/index.ts';

const MAX_RESPONSE_LENGTH = 2 ** 20;

export interface HttpResponse {
  readonly status: number;
  readonly text: string;
}

/** A keep-alive HTTP client for one base URL. It does not follow redirects. */
export class HttpClient {
  readonly #baseUrl: URL;
  readonly #isHttps: boolean;
  readonly #agent: HttpAgent;

  constructor(baseUrl: URL) {
    this.#baseUrl = baseUrl;
    this.#isHttps = baseUrl.protocol === 'https:';
    this.#agent = new (this.#isHttps ? HttpsAgent : HttpAgent)({ keepAlive: true });
  }

  /** Sends a POST if `body` is set, otherwise a GET. `timeoutMs` covers the whole round trip. */
  async request(path: string, timeoutMs: number, body?: object): Promise<HttpResponse> {
    const url = new URL(this.#baseUrl);
    url.pathname = posix.join(url.pathname, path);
    const abortController = new AbortController();
    const timer = setTimeout(() => abortController.abort(), timeoutMs);
    try {
      const response = await this.#send(url, body && JSON.stringify(body), abortController.signal);
      let text = '';
      for await (const chunk of response.setEncoding('utf8')) {
        text += chunk;
        if (text.length > MAX_RESPONSE_LENGTH) throw new Error('the answer is over 1 MiB');
      }
      return { status: response.statusCode ?? 0, text };
    } catch (error) {
      if (abortController.signal.aborted) throw new Error(`no answer in ${timeoutMs} ms`);
      throw new Error(getErrorMessage(error) || (error as NodeJS.ErrnoException).code);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#agent.destroy();
  }

  #send(url: URL, json: string | undefined, signal: AbortSignal): Promise<IncomingMessage> {
    const post = json && { method: 'POST', headers: { 'Content-Type': 'application/json' } };
    return new Promise((resolve, reject) => {
      let hasResponse = false;
      const request = (this.#isHttps ? requestHttps : requestHttp)(url, {
        ...post,
        agent: this.#agent,
        signal,
      });
      request.on('response', (response) => {
        hasResponse = true;
        resolve(response);
      });
      request.on('error', (error: NodeJS.ErrnoException) => {
        // Retry if the server closed an idle connection while this thread was blocked in another bot's move.
        const wasStale = request.reusedSocket && ['ECONNRESET', 'EPIPE'].includes(error.code ?? '');
        if (wasStale && !hasResponse) resolve(this.#send(url, json, signal));
        else reject(error);
      });
      request.end(json);
    });
  }
}
