use std::fmt::Display;

/// A large number as people say it: `17.2 billion`, and past the trillions `8.51e37`.
pub fn rate_text(rate: f64) -> String {
    let names = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million")];
    match names.into_iter().find(|&(unit, _)| rate >= unit) {
        Some(_) if rate >= 1e15 => format!("{rate:.2e}"),
        Some((unit, name)) => format!("{:.*}{name}", if rate < 10.0 * unit { 2 } else { 1 }, rate / unit),
        None => format!("{rate:.0}"),
    }
}

/// With commas, as counts are easiest to read.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    if digits.len() > 21 {
        return format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1);
    }
    let comma = |index: usize| {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            ","
        } else {
            ""
        }
    };
    digits
        .chars()
        .enumerate()
        .map(|(index, digit)| format!("{}{digit}", comma(index)))
        .collect()
}
