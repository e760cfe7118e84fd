// Requests to the service, on behalf of the judge whose page this is.

export const page = document.getElementById("work").dataset;
const PATIENCE = 60_000;

/** `status` is 0 where no answer came. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** The service has looked at the request itself, and asking again will not help. */
  get refused() {
    return [400, 404, 409, 413].includes(this.status);
  }

  get signedOut() {
    return [401, 403].includes(this.status);
  }
}

export async function request(method, path, { body, query, keepalive } = {}) {
  const address = `${page.base}${path}?${new URLSearchParams({ judge: page.judge, ...query })}`;
  try {
    const response = await fetch(address, {
      method,
      keepalive,
      body: body && JSON.stringify(body),
      headers: body ? { "Content-Type": "application/json" } : {},
      // A login page of a proxy or a hotel's network must not pass for "saved".
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE),
    });
    if (!response.ok) throw new Failure(response.status, await reason(response));
    return await response.json();
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(0, "The service cannot be reached.");
  }
}

async function reason(response) {
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  const text = isOurs ? (await response.text()).trim() : `the service answers with status ${response.status}.`;
  return text.charAt(0).toUpperCase() + text.slice(1);
}
