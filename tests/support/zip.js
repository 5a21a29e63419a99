// Small archives and workbooks, made in memory.

import { gzipSync } from "node:zlib";

/** Little-endian fields, each given as `[bytes, value]`. */
function fields(...all) {
  return Buffer.concat(all.map(([size, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, size)));
}

/** A zip of `members`, given as text by name. */
export function zip(members) {
  const [entries, directory] = [[], []];
  for (const [path, text] of Object.entries(members)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    // A gzip stream ends with the same checksum that a zip needs.
    const checksum = gzipSync(data).subarray(-8).readUInt32LE();
    const shared = fields([2, 20], [2, 0], [2, 0], [2, 0], [2, 33], [4, checksum], [4, data.length], [4, data.length], [2, name.length], [2, 0]);
    const offset = Buffer.concat(entries).length;
    entries.push(fields([4, 0x04034b50]), shared, name, data);
    directory.push(fields([4, 0x02014b50], [2, 20]), shared, fields([2, 0], [2, 0], [2, 0], [4, 0], [4, offset]), name);
  }
  const [body, index, count] = [Buffer.concat(entries), Buffer.concat(directory), Object.keys(members).length];
  return Buffer.concat([body, index, fields([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, index.length], [4, body.length], [2, 0])]);
}

/** A workbook of text cells. `sheets` has the rows of each by its name. */
export function workbookOf(sheets) {
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const relation = (id, type, target) => `<Relationship Id="r${id}" Type="${relations}/${type}" Target="${target}"/>`;
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const cells = (row) => row.map((text) => `<c t="inlineStr"><is><t>${escaped(text)}</t></is></c>`).join("");
  const each = (part) => Object.entries(sheets).map(([name, rows], at) => part(at + 1, name, rows));
  const listed = each((id, name) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`);
  const worksheet = (rows) => `<worksheet><sheetData>${rows.map((row) => `<row>${cells(row)}</row>`).join("")}</sheetData></worksheet>`;
  return zip({
    "_rels/.rels": `<Relationships>${relation(1, "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((id) => relation(id, "worksheet", `worksheets/sheet${id}.xml`)).join("")}</Relationships>`,
    ...Object.fromEntries(each((id, _, rows) => [`xl/worksheets/sheet${id}.xml`, worksheet(rows)])),
  });
}

/** A workbook with one sheet. */
export const workbook = (sheet, rows) => workbookOf({ [sheet]: rows });
