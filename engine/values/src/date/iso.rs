use jiff::civil::DateTime;

/// Reads `YYYY-MM-DD`, perhaps with `hh:mm:ss`. A fraction of a second and an offset are ignored.
#[inline]
pub fn read_iso(text: &str) -> Option<DateTime> {
    let (date, rest) = text.as_bytes().split_first_chunk::<10>()?;
    let time = match rest {
        [] => b"00:00:00",
        [b' ' | b'T', rest @ ..] => rest.split_first_chunk::<8>().filter(|(_, rest)| is_suffix(rest))?.0,
        _ => return None,
    };
    if [date[4], date[7], time[2], time[5]] != *b"--::" {
        return None;
    }
    let year = i16::from(two_digits(&date[..2])?) * 100 + i16::from(two_digits(&date[2..])?);
    let (month, day) = (two_digits(&date[5..])?, two_digits(&date[8..])?);
    DateTime::new(year, month, day, two_digits(time)?, two_digits(&time[3..])?, two_digits(&time[6..])?, 0)
        .ok()
}

#[inline]
pub(super) fn two_digits(bytes: &[u8]) -> Option<i8> {
    match *bytes {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] => Some(((tens - b'0') * 10 + ones - b'0') as i8),
        _ => None,
    }
}

fn is_suffix(mut rest: &[u8]) -> bool {
    if let [b'.', b'0'..=b'9', ..] = rest {
        rest = &rest[1 + rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count()..];
    }
    match rest {
        [] | [b'Z' | b'z'] => true,
        [b'+' | b'-', _, _, b':', _, _] => {
            two_digits(&rest[1..]).is_some_and(|hours| hours < 24)
                && two_digits(&rest[4..]).is_some_and(|minutes| minutes < 60)
        }
        _ => false,
    }
}
