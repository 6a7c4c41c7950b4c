"""The .t7 format has no magic number, but the files that are taken for it do."""

import re

OPENING_BYTES = 64

_LOOK_ALIKES = {
    rb"\Z": "it is empty",
    rb"PK\x03\x04": "it is a zip archive, such as a PyTorch checkpoint; PyTorch's load reads those",
    rb"\x80[\x02-\x05]": "it is a pickle, such as an older PyTorch file",
    rb"\x93NUMPY": "it is a numpy array; numpy's load reads those",
    rb"\x89HDF": "it is an HDF5 file",
    rb"\x1f\x8b": "it is compressed with gzip; unpack it first",
    rb"version https://git-lfs": "it is a Git LFS pointer; fetch the file with `git lfs pull`",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text",
}
_OPENS_AS_ASCII = re.compile(rb"(\xef\xbb\xbf)?\s*\d[ \t]*\r?\n")
_OPENS_AS_BINARY = re.compile(rb"[\x00-\x08]\x00\x00\x00")
_OPENS_AS_BIG_ENDIAN = re.compile(rb"\x00\x00\x00[\x01-\x08]")
_TEXT = re.compile(rb"[^\x00-\x08\x0e-\x1f]+")


def mistaken_identity(opening: bytes, *, binary: bool) -> str | None:
    """What a file that does not start with a tag seems to be.

    >>> mistaken_identity(b"Dear all,", binary=True)
    'it is plain text, not a .t7 file'
    """
    if _OPENS_AS_ASCII.match(opening):
        return 'it seems to be in ascii; pass the mode "ascii"' if binary else None
    if _OPENS_AS_BINARY.match(opening):
        return None if binary else 'it seems to be binary; pass the mode "binary"'
    if _OPENS_AS_BIG_ENDIAN.match(opening):
        return "it seems big-endian; read it with a DiskFile's binary().bigEndianEncoding()"
    for pattern, what in _LOOK_ALIKES.items():
        if re.match(pattern, opening):
            return what
    is_text = len(opening) > 1 and _TEXT.fullmatch(opening)
    return "it is plain text, not a .t7 file" if is_text else None
