import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { createSecureContext, type SecureContext } from 'node:tls';
import { memoize } from 'es-toolkit';

/** Signs for any host. It lasts one run, and only that run's hook is told to trust it. */
export interface Authority {
  file: string;
  contextFor(host: string): SecureContext | undefined;
}

/** Undefined without `openssl`. */
export function makeAuthority(folder: string): Authority | undefined {
  const [file, keyFile] = [join(folder, 'authority.pem'), join(folder, 'key.pem')];
  const made = certify('authority', [
    ...['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile, '-out', file],
    ...['-addext', 'keyUsage=keyCertSign', '-addext', 'basicConstraints=critical,CA:true'],
  ]);
  if (made === undefined) return undefined;
  const key = readFileSync(keyFile);
  const contextFor = (host: string): SecureContext | undefined => {
    const name = `subjectAltName=${isIP(host) ? 'IP' : 'DNS'}:${host}`;
    const cert = certify('server', ['-key', keyFile, '-CA', file, '-CAkey', keyFile, '-addext', name]);
    return cert ? createSecureContext({ key, cert }) : undefined;
  };
  return { file, contextFor: memoize(contextFor) };
}

function certify(subject: string, args: string[]): string | undefined {
  const request = ['req', '-x509', '-config', '/dev/null', '-days', '1', '-subj', `/CN=${subject}`];
  const { status, stdout } = spawnSync('openssl', [...request, ...args], { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}
