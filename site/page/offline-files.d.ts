// The script that the build writes for `offline.js`.

declare const SITE: { version: string; files: string[] };
