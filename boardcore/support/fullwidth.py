"""Full-width letters, digits and punctuation, as Chinese and Japanese keyboards type them."""

# Not Unicode's NFKC, which would also read a 1 with a superscript 2 as twelve.
_NARROW = {0x3000: 0x20, **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}}


def narrow(text: str) -> str:
    """The text with each full-width character as its plain twin."""
    return text if text.isascii() else text.translate(_NARROW)
