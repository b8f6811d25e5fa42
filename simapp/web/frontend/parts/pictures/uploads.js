// The server holds an upload only while it is in use, so the page keeps the file and can send it again.
import { post, Refused } from "../api.js";

const files = new Map();

export async function upload(file) {
  const picture = await post("uploads", file);
  files.set(picture.sha, file);
  return { ...picture, name: file.name };
}

export async function withUploads(pictures, request) {
  try {
    return await request();
  } catch (error) {
    const own = pictures.map(({ sha }) => files.get(sha)).filter(Boolean);
    if (!(error instanceof Refused && error.status === 404 && own.length)) throw error;
    await Promise.all(own.map(upload));
    return request();
  }
}

addEventListener("pagehide", () => files.forEach((_, sha) => fetch(`api/uploads/${sha}`, { method: "DELETE", keepalive: true })));
