// What the IMPORT tab's upload takes, whatever the page has checked.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";

import { privateFolder, startApp } from "../support/app.js";
import { review, upload } from "../support/import.js";

const TOO_MUCH = /up to 200 files and 500 MB in all/;
const DEPOSIT = "Action,Time,Total,Currency (Total)\nDeposit,2025-01-02 09:00:00,50.00,EUR\n";
/** The limit, and what is allowed for the names and boundaries of the form. */
const BODY_BYTES = 500_000_000 + (1 << 20);

/** Sends `bytes` of an upload that claims to be endless, and no more, so that no write can meet a closed connection. */
async function uploadStart(app, bytes) {
  const headers = { cookie: app.cookie, "content-type": "multipart/form-data; boundary=next", "content-length": 10 * bytes };
  const sent = request(`${app.url}/import/files`, { method: "POST", headers, agent: false });
  const send = async () => {
    const [head, filler] = ['--next\r\ncontent-disposition: form-data; name="file"; filename="huge.csv"\r\n\r\n', Buffer.alloc(1 << 20, "x")];
    sent.write(head);
    for (let left = bytes - head.length; left > 0; left -= filler.length) {
      await new Promise((resolve) => sent.write(filler.subarray(0, left), resolve));
    }
  };
  const [[response]] = await Promise.all([once(sent, "response"), send()]);
  const text = (await response.toArray()).join("");
  sent.destroy();
  return text;
}

test("too many files or bytes are refused whole, and the import stays as it was", async (t) => {
  const app = await startApp();
  t.after(() => app.stop());
  assert.equal(await upload(app, { "first.csv": DEPOSIT }), "");
  const [before, stored] = [await review(app), readdirSync(privateFolder(app.home))];
  assert.match(before.download, /DEPOSIT/);

  const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.csv`, DEPOSIT]));
  assert.match(await upload(app, many(200)), TOO_MUCH);
  assert.match(await uploadStart(app, BODY_BYTES + 1), TOO_MUCH);
  assert.deepEqual([await review(app), readdirSync(privateFolder(app.home))], [before, stored]);
  assert.equal(await upload(app, many(199)), "");
});
