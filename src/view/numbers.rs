/// A large number as people say it: `17.2 billion`.
pub fn rate_text(rate: f64) -> String {
    let names = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million")];
    match names.into_iter().find(|&(unit, _)| rate >= unit) {
        Some((unit, name)) => format!("{:.*}{name}", if rate < 10.0 * unit { 2 } else { 1 }, rate / unit),
        None => format!("{rate:.0}"),
    }
}
