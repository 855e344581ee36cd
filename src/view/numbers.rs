/// A large number as people say it: `17.2 billion`, and past the trillions `8.51e37`.
pub fn rate_text(rate: f64) -> String {
    let names = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million")];
    match names.into_iter().find(|&(unit, _)| rate >= unit) {
        Some(_) if rate >= 1e15 => format!("{rate:.2e}"),
        Some((unit, name)) => format!("{:.*}{name}", if rate < 10.0 * unit { 2 } else { 1 }, rate / unit),
        None => format!("{rate:.0}"),
    }
}
