// Pictures from outside the library. The server holds an upload only while it is in use, so the page keeps the file
// and can send it again.

/** @import { Picture } from "../../types.js" */

import { postFile, RefusedError, removeOnLeaving } from "../api.js";

const NOT_FOUND = 404;

/** @type {Map<string, File>} */
const filesBySha = new Map();

/**
 * Send a file to the server, so that it can be searched with or compared.
 * @param {File} file
 * @returns {Promise<Picture>}
 */
export async function upload(file) {
  const picture = await postFile("/api/uploads", file);
  filesBySha.set(picture.sha, file);
  return { ...picture, name: file.name };
}

/**
 * Make a request about some pictures. If the server has dropped an upload among them, send it again and retry once.
 * @template Result
 * @param {Picture[]} pictures
 * @param {() => Promise<Result>} request
 */
export async function withUploads(pictures, request) {
  try {
    return await request();
  } catch (error) {
    const files = pictures.map(({ sha }) => filesBySha.get(sha)).filter((file) => file !== undefined);
    const isMissing = error instanceof RefusedError && error.status === NOT_FOUND;
    if (!isMissing || !files.length) throw error;
    await Promise.all(files.map(upload));
    return request();
  }
}

addEventListener("pagehide", () => {
  for (const sha256 of filesBySha.keys()) removeOnLeaving("/api/uploads/{sha256}", { path: { sha256 } });
});
