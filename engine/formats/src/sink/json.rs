use wide::u8x16;

use super::Buffer;

/// Writes a JSON string. Other control characters than LF, CR and TAB are `\u00xx`, never `\b` or `\f`.
#[inline]
pub fn write_string(out: &mut Buffer, text: &str) {
    out.push(b'"');
    let find_special = |bytes: u8x16| {
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        bytes.min(u8x16::splat(b' ' - 1)).simd_eq(bytes) | is(b'"') | is(b'\\')
    };
    if !out.extend_if_plain(text.as_bytes(), b'"', find_special) {
        escape(out, text);
        out.push(b'"');
    }
}

fn escape(out: &mut Buffer, text: &str) {
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => out.extend(&[b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            b'\r' => out.extend(b"\\r"),
            b'\t' => out.extend(b"\\t"),
            ..b' ' => out.extend(format!("\\u{byte:04x}").as_bytes()),
            _ => out.push(byte),
        }
    }
}
