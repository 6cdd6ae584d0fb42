// The remote options, checked: where the servers are, and the secrets that open them. No error here repeats a secret.
import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { errorMessage, InputError } from "../support/errors.ts";
import type { RemoteOptions } from "./options.ts";

export interface Access {
  readonly headers: Readonly<Record<string, string>>;
  readonly tls: { readonly ca?: Buffer; readonly cert?: Buffer; readonly key?: Buffer };
}

export const headersVariable = "CLCFORGE_REMOTE_HEADERS";

export function serverUrl(option: string, text: string, schemes: readonly string[]): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !schemes.includes(url.protocol.slice(0, -1))) {
    throw new InputError(`${option}: expected a URL that begins with ${schemes.map((s) => `${s}://`).join(" or ")}`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError(`${option}: the URL may hold no password or query; put a token in ${headersVariable}`);
  }
  url.pathname = url.pathname.replace(/\/+$/, "");
  return url;
}

export function parseHeaders(origin: string, text: string): Record<string, string> {
  const headers = text.split("\n").flatMap((line, index): [string, string][] => {
    if (/^\s*(#|$)/.test(line)) return [];
    const [, name, value] = /^([\w.-]+): *([!-~][ -~]*)$/.exec(line.trim()) ?? [];
    if (!name || /-bin$/i.test(name)) throw new InputError(`${origin}:${index + 1}: expected 'Name: value' in ASCII`);
    return [[name.toLowerCase(), value!]];
  });
  return Object.fromEntries(headers);
}

function readOption(option: string, path: string | undefined): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw new InputError(`${option}: cannot read '${path}' (${errorMessage(error)})`);
  }
}

function tlsOf({ remoteCa, remoteCert, remoteKey }: RemoteOptions): Access["tls"] {
  if ((remoteCert === undefined) !== (remoteKey === undefined))
    throw new InputError("--remote-cert and --remote-key go together; give both");
  const tls = {
    ca: readOption("--remote-ca", remoteCa),
    cert: readOption("--remote-cert", remoteCert),
    key: readOption("--remote-key", remoteKey),
  };
  try {
    if (tls.cert) createSecureContext(tls);
  } catch (error) {
    throw new InputError(
      `'${remoteCert}' and '${remoteKey}' are no PEM certificate and its key (${errorMessage(error)})`,
    );
  }
  return tls;
}

export function accessOf(options: RemoteOptions): Access {
  const file = readOption("--remote-header-file", options.remoteHeaderFile);
  const headers = {
    ...(file && parseHeaders(options.remoteHeaderFile!, file.toString())),
    ...parseHeaders(headersVariable, process.env[headersVariable] ?? ""),
  };
  return { headers, tls: tlsOf(options) };
}

/** A server's words as one short line. It may quote the token that it refuses, with or without its scheme. */
export function redacted({ headers }: Access, text: string): string {
  const secrets = Object.values(headers).flatMap((value) => [value, value.replace(/^\S+ +/, "")]);
  const safe = secrets.sort((a, b) => b.length - a.length).reduce((rest, word) => rest.replaceAll(word, "***"), text);
  return safe
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, 300);
}
