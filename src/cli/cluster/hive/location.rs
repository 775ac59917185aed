//! Compares the places of tables' files, which Hive spells in more than one way.

/// Whether `inner` is `outer`, or is somewhere under it.
pub fn is_within(inner: &str, outer: &str) -> bool {
    let ((inner_system, inner), (outer_system, outer)) = (split(inner), split(outer));
    inner_system == outer_system
        && inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn overlap(one: &str, other: &str) -> bool {
    is_within(one, other) || is_within(other, one)
}

/// Whether `SET LOCATION`, which alone insists on a well-formed URI, takes it.
pub fn is_uri(location: &str) -> bool {
    !location.contains(|letter: char| letter.is_whitespace() || "\"<>\\^`{|}[]".contains(letter))
}

/// The file system and the path. One HDFS has many names, so all of them count as the same.
fn split(location: &str) -> (&str, &str) {
    let (scheme, rest) = location.split_once(':').unwrap_or(("hdfs", location));
    let (authority, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest),
    };
    let system = match scheme {
        "hdfs" | "viewfs" | "webhdfs" => "hdfs",
        _ => authority,
    };
    (system, path.trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_place_overlap() {
        assert!(is_within("hdfs://nn:8020/a/b/c", "hdfs://service/a/b/"));
        assert!(is_within("file:///a/b", "file:/a/b"));
        assert!(overlap("s3a://bucket", "s3a://bucket/a"));
        assert!(!is_within("file:/a", "file:/a/b"));
        assert!(!overlap("file:/a/bc", "file:/a/b"));
        assert!(!overlap("s3a://one/a", "s3a://other/a"));
    }
}
