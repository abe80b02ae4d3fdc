"""The reference of toy.v. It is no cipher, but every input reaches its tag."""

KEY_BYTES, NONCE_BYTES, TAG_BYTES = 4, 6, 4


def absorb(total, data):
    for byte in data:
        total = (total * 33 + byte) % 2**32
    return total


def encrypt(key, nonce, ad, plaintext):
    start = text_total = absorb(int.from_bytes(key), nonce)
    ciphertext = bytearray()
    for byte in plaintext:
        ciphertext.append(byte ^ text_total >> 24)
        text_total = absorb(text_total, [byte])
    tag = absorb(start, ad) ^ (text_total << 16 | text_total >> 16) % 2**32
    return bytes(ciphertext) + tag.to_bytes(4)


def hash(message):
    return absorb(1, message).to_bytes(4)
