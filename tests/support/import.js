// The IMPORT tab's endpoints, as its page uses them.

const asPerson = (app, path, options) => fetch(app.url + path, { ...options, headers: { cookie: app.cookie } });

/** A page or fragment of the editor, as HTML. */
export const view = async (app, path, options) => (await asPerson(app, path, options)).text();

/** Adds files, given as text or bytes by name. Gives the refusal, or "" if they were taken. */
export function upload(app, files) {
  const body = new FormData();
  for (const [name, content] of Object.entries(files)) body.append("file", new Blob([content]), name);
  return view(app, "/import/files", { method: "POST", body });
}

/** What the review says, on one line, and the text of its download if it offers one. Leaving rows out is agreed to. */
export async function review(app) {
  const html = (await view(app, "/import/view")).replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  const revision = /"revision": (\d+), "allowed": true/.exec(html)?.[1];
  if (revision) {
    await app.command("allow_leaving_out", { revision: Number(revision), allowed: true });
    return review(app);
  }
  const link = /href="(\/import\/download[^"]*)"/.exec(html)?.[1].replaceAll("&amp;", "&");
  const words = html.replace(/<select[^]*?<\/select>|<[^>]*>/g, " ").replace(/\s+/g, " ");
  return { words, download: link && (await view(app, link)) };
}
