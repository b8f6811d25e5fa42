export class Refused extends Error {}

async function request(method, path, body) {
  const isFile = body instanceof Blob;
  const isForm = body instanceof FormData; // the browser sets its type, which names the boundary
  let response;
  try {
    response = await fetch(`api/${path}`, {
      method,
      body: isFile || isForm ? body : JSON.stringify(body),
      headers: isForm ? {} : { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    });
  } catch {
    throw new Error("simapp does not answer. Is it still running?");
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (response.ok) return isJson ? response.json() : response.blob();
  throw Object.assign(new Refused(isJson ? (await response.json()).error : await response.text()), { status: response.status });
}

export const withQuery = (path, fields) =>
  `${path}?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== "" && value != null))}`;
export const get = (path, fields = {}) => request("GET", withQuery(path, fields));
export const post = (path, body = {}) => request("POST", path, body);
export const remove = (path) => request("DELETE", path);
export const pictureUrl = (picture, size) => `api/pictures/${picture.sha}/${size}`;

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Wraps a loader so that an answer which a newer request has overtaken is dropped.
export function latestOnly(load, show, fail) {
  let newest = 0;
  return async (...parameters) => {
    const mine = ++newest;
    try {
      const answer = await load(...parameters);
      if (mine === newest) show(answer);
    } catch (error) {
      if (mine === newest) fail(error);
    }
  };
}
