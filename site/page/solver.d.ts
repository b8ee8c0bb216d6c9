// The module that the build makes from `site/src/lib.rs`.

export function initSync(options: { module: WebAssembly.Module }): unknown;
export function start(): void;
export function query(request: string): void;
export function search(request: string): void;
