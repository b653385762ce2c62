// Asking the ladder's server. Addresses are relative, so that a proxy may put the ladder under any path.

/** The server has answered, and has said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} reason
   */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

/** A request is given up after this long, so that a connection which has died stops no update. */
const TIMEOUT_MS = 30_000;

/**
 * A request with a body is an upload.
 * @type {(route: string, request?: { token?: string, body?: Blob }) => Promise<Response>}
 */
export async function ask(route, { token, body } = {}) {
  const answer = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body,
    signal: body ? null : AbortSignal.timeout(TIMEOUT_MS),
  });
  if (answer.ok) return answer;
  const { error } = await answer.json().catch(() => ({ error: `the server answered with status ${answer.status}` }));
  throw new Refusal(answer.status, error);
}

/** @type {(error: unknown) => string} */
export const reasonOf = (error) => (error instanceof Refusal ? error.message : "the ladder cannot be reached");

/** @type {(seconds: number) => string} */
export function dateAndTime(seconds) {
  return new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
