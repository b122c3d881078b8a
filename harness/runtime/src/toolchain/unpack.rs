//! The two formats of a conda package: a `.tar.bz2`, and a `.conda`, which is a zip file of `.tar.zst` files.

use std::{
    error::Error,
    io::{self, Read},
    path::Path,
};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

/// Unpacks the archive called `name` into `folder`. The `tar` crate writes nothing outside that folder.
pub fn package(name: &str, archive: &[u8], folder: &Path) -> io::Result<()> {
    let untar = |tar: &mut dyn Read| tar::Archive::new(tar).unpack(folder);
    if !name.ends_with(".conda") {
        return untar(&mut bzip2::bufread::MultiBzDecoder::new(archive));
    }
    let zip = rawzip::ZipArchive::from_slice(archive).map_err(invalid)?;
    let mut members = zip.entries();
    while let Some(member) = members.next_entry().map_err(invalid)? {
        // The format forbids the zip file to compress its members a second time.
        if member.file_path().as_ref().ends_with(b".tar.zst") {
            untar(&mut Zstd::new(zip.get_entry(member.wayfinder()).map_err(invalid)?.data())?)?;
        }
    }
    Ok(())
}

pub fn zstd(compressed: &[u8]) -> io::Result<Vec<u8>> {
    let mut plain = Vec::new();
    Zstd::new(compressed)?.read_to_end(&mut plain).map(|_| plain)
}

/// Reads all the frames of a Zstandard stream. ruzstd's own reader stops after the first.
struct Zstd<'a>(StreamingDecoder<&'a [u8], FrameDecoder>);

impl<'a> Zstd<'a> {
    fn new(compressed: &'a [u8]) -> io::Result<Self> {
        StreamingDecoder::new(compressed).map(Self).map_err(invalid)
    }
}

impl Read for Zstd<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer)? {
                0 if !buffer.is_empty() && !self.0.get_ref().is_empty() => *self = Self::new(self.0.get_ref())?,
                length => return Ok(length),
            }
        }
    }
}

pub fn invalid(cause: impl Error + Send + Sync + 'static) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

#[cfg(test)]
mod tests {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    #[test]
    fn every_frame_is_read_and_a_cut_one_is_refused() {
        let frames = ["one ", "two"].map(|text| compress_to_vec(text.as_bytes(), CompressionLevel::Fastest)).concat();
        assert_eq!(super::zstd(&frames).unwrap(), b"one two");
        assert!(super::zstd(&frames[..frames.len() - 1]).is_err());
    }
}
