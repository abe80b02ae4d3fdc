"""A reference model of Xoodyak, final round. For checking hardware, not for secrets."""

import struct

KEY_BYTES = 16
NONCE_BYTES = 16
TAG_BYTES = 16

AD_RATE = 44
TEXT_RATE = 24
HASH_RATE = 16
LANES = struct.Struct("<12I")
ROUND_CONSTANTS = (0x58, 0x38, 0x3C0, 0xD0, 0x120, 0x14, 0x60, 0x2C, 0x380, 0xF0, 0x1A0, 0x12)

# Colours go into the state's last byte, and keep the kinds of block apart.
HASH_COLOUR, KEY_COLOUR, AD_COLOUR, SQUEEZE_COLOUR, CRYPT_COLOUR = 0x01, 0x02, 0x03, 0x40, 0x80

Plane = list[int]


def shift(plane: Plane, lanes: int, bits: int) -> Plane:
    moved = (plane[x - lanes] for x in range(4))
    return [(lane << bits | lane >> (32 - bits)) & 0xFFFFFFFF for lane in moved]


def add(a: Plane, b: Plane) -> Plane:
    return [x ^ y for x, y in zip(a, b, strict=True)]


def chi(a: Plane, b: Plane, c: Plane) -> Plane:
    return [x ^ (~y & z) for x, y, z in zip(a, b, c, strict=True)]


def xoodoo(state: bytearray) -> None:
    lanes = list(LANES.unpack(state))
    a, b, c = lanes[:4], lanes[4:8], lanes[8:]
    for constant in ROUND_CONSTANTS:
        parity = add(add(a, b), c)
        effect = add(shift(parity, 1, 5), shift(parity, 1, 14))
        a, b, c = add(a, effect), shift(add(b, effect), 1, 0), shift(add(c, effect), 0, 11)
        a[0] ^= constant
        a, b, c = chi(a, b, c), shift(chi(b, c, a), 0, 1), shift(chi(c, a, b), 2, 8)
    state[:] = LANES.pack(*a, *b, *c)


def up(state: bytearray, colour: int = 0) -> None:
    state[-1] ^= colour
    xoodoo(state)


def down(state: bytearray, block: bytes, colour: int = 0) -> None:
    for position, byte in enumerate(block + b"\x01"):
        state[position] ^= byte
    state[-1] ^= colour


def blocks(data: bytes, rate: int) -> list[bytes]:
    """An empty string is one empty block."""
    return [data[start : start + rate] for start in range(0, len(data) or 1, rate)]


def absorb(state: bytearray, data: bytes, rate: int, colour: int) -> None:
    first, *others = blocks(data, rate)
    down(state, first, colour)
    for block in others:
        up(state)
        down(state, block)


def encrypt(key: bytes, nonce: bytes, ad: bytes, plaintext: bytes) -> bytes:
    """The ciphertext, then the tag."""
    state = bytearray(LANES.size)
    down(state, key + nonce + bytes([len(nonce)]), KEY_COLOUR)
    up(state)
    absorb(state, ad, AD_RATE, AD_COLOUR)

    ciphertext = bytearray()
    for number, block in enumerate(blocks(plaintext, TEXT_RATE)):
        up(state, 0 if number else CRYPT_COLOUR)
        down(state, block)
        ciphertext += state[: len(block)]

    up(state, SQUEEZE_COLOUR)
    return bytes(ciphertext + state[:TAG_BYTES])


def hash(message: bytes) -> bytes:
    state = bytearray(LANES.size)
    absorb(state, message, HASH_RATE, HASH_COLOUR)
    up(state)
    first_half = state[:HASH_RATE]
    down(state, b"")
    up(state)
    return bytes(first_half + state[:HASH_RATE])
