// Files as they travel to and from the solver, with their bytes in Base64.

/** @import { NamedFile } from "./types.js" */

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).split(";base64,")[1] ?? ""));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(blob);
  });
}

/** @param {string} text In Base64. */
export const bytesOf = (text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));

/**
 * Tells one file from another.
 * @param {NamedFile} file
 */
export async function fingerprint({ name, bytes }) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${name}\n${bytes}`));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

/**
 * A file's name with this extension in the place of any that it has.
 * @param {string} name
 * @param {string} extension
 */
export const withExtension = (name, extension) => `${name.replace(/\.[a-z]\w{1,4}$/i, "")}.${extension}`;
