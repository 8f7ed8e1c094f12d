// Tells a credential by its name, and keeps it out of what may be uploaded.
const NAME = /auth|cookie|token|secret|passw|credential|signature|session|jwt|assertion|verifier|key$|^(sig|code)$/i;
const MASK = "***";

/** Any `name=value` of a query or a form, and any `"name": "value"` of JSON. */
export const maskFields = (text: string) =>
  text
    .replace(/(?<=^|[?&])([^?&=\s]{1,100})=[^&#\s]*/g, (whole, name) => (NAME.test(name) ? `${name}=${MASK}` : whole))
    .replace(/"([^"\\]{1,100})"(\s*:\s*)"(?:[^"\\]|\\.)*"/g, (whole, name, colon) =>
      NAME.test(name) ? `"${name}"${colon}"${MASK}"` : whole,
    );

export const maskUrl = (url: string) => maskFields(url.replace(/(?<=^\w+:\/\/)[^/]*@/, ""));

export const maskHeaders = (headers: Record<string, string>) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, NAME.test(name) ? MASK : maskUrl(value)]));
