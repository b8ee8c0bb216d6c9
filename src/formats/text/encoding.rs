//! The one place where bytes become text, and where a file's text becomes bytes again.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

/// The most bytes of a stream from which its encoding is told.
const SAMPLE: usize = 256 << 10;

/// The encoding of a text that starts with these bytes.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    Encoding::for_bom(bytes).map_or_else(|| detector.guess(None, Utf8Detection::Allow), |(marked, _)| marked)
}

/// The text in `encoding`. If it would not be read back the same, because that encoding lacks one of its letters,
/// all of it is in UTF-8.
pub fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let bytes = match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    };
    if encoding_of(&bytes).decode_without_bom_handling(&bytes).0 == text { bytes } else { text.into() }
}

/// The input as UTF-8. It never waits for more bytes than have come, so a program can write a problem to a pipe and
/// wait for the answer.
pub fn decoded(input: impl Read) -> impl BufRead {
    BufReader::new(Decoded { input, bytes: vec![0; SAMPLE], decoder: None, text: VecDeque::new() })
}

struct Decoded<R> {
    input: R,
    /// Room for one read. A `BufReader` would write to all of it, which takes a twentieth of a small problem's time.
    bytes: Vec<u8>,
    /// ASCII reads the same in every encoding, so none is chosen until some other byte comes.
    decoder: Option<Decoder>,
    text: VecDeque<u8>,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.is_empty() {
            let read = self.input.read(&mut self.bytes)?;
            let bytes = &self.bytes[..read];
            if self.decoder.is_none() && bytes.is_ascii() {
                self.text.extend(bytes);
                break;
            }
            let decoder = self.decoder.get_or_insert_with(|| encoding_of(bytes).new_decoder());
            let mut text =
                String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(SAMPLE));
            let _ = decoder.decode_to_string(bytes, &mut text, bytes.is_empty());
            self.decoder.take_if(|_| bytes.is_empty());
            self.text = text.into_bytes().into();
        }
        self.text.read(buffer)
    }
}
