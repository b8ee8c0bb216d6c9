//! Users' text inside markup.

/// The text as HTML or SVG must have it, between tags or in an attribute in double quotes. What XML forbids
/// becomes a space.
///
/// ```
/// assert_eq!(seriatim::escape_html("<b>\"A\"\n& B"), "&lt;b&gt;&quot;A&quot; &amp; B");
/// ```
pub fn escape_html(text: &str) -> String {
    let text =
        text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
