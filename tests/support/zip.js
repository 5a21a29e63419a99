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

/** A workbook with one sheet of text cells. */
export function workbook(sheet, rows) {
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const related = (type, target) => `<Relationships><Relationship Id="r1" Type="${relations}/${type}" Target="${target}"/></Relationships>`;
  const cells = (row) => row.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join("");
  return zip({
    "_rels/.rels": related("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets><sheet name="${sheet}" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": related("worksheet", "worksheets/sheet1.xml"),
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows.map((row) => `<row>${cells(row)}</row>`).join("")}</sheetData></worksheet>`,
  });
}
