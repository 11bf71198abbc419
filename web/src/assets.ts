/** Return the URL of a file in _static/app/, the directory of every bundled script. */
export function resolveAsset(name: string): URL {
  return new URL(name, import.meta.url);
}
