"""Reference models of Ascon v1.2 and of NIST SP 800-232. For checking hardware, not for secrets."""

from dataclasses import dataclass
from typing import ClassVar, Literal

STATE_BYTES = 40
LANE_MASK = (1 << 64) - 1
ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))
HASH_RATE = 8
DIGEST_BYTES = 32


def rotate_right(lane: int, count: int) -> int:
    return (lane >> count | lane << (64 - count)) & LANE_MASK


def apply_round(lanes: list[int], number: int) -> list[int]:
    x0, x1, x2, x3, x4 = lanes
    x2 ^= (15 - number) << 4 | number
    x = [x0 ^ x4, x1, x2 ^ x1, x3, x4 ^ x3]
    y = [x[i] ^ (~x[(i + 1) % 5] & x[(i + 2) % 5]) for i in range(5)]
    substituted = [y[0] ^ y[4], y[1] ^ y[0], y[2] ^ LANE_MASK, y[3] ^ y[2], y[4]]
    return [
        lane ^ rotate_right(lane, a) ^ rotate_right(lane, b)
        for lane, (a, b) in zip(substituted, ROTATIONS, strict=True)
    ]


def add(state: bytearray, data: bytes, offset: int = 0) -> None:
    for position, byte in enumerate(data, offset):
        state[position] ^= byte


def blocks(data: bytes, rate: int) -> list[bytes]:
    """The full blocks, then the rest, which may be empty."""
    return [data[start : start + rate] for start in range(0, len(data) + 1, rate)]


@dataclass(frozen=True)
class Ascon:
    """An authenticated cipher and the hash that goes with it."""

    KEY_BYTES: ClassVar[int] = 16
    NONCE_BYTES: ClassVar[int] = 16
    TAG_BYTES: ClassVar[int] = 16

    rate: int
    block_rounds: int
    aead_iv: int
    hash_iv: int
    byte_order: Literal["big", "little"]

    def encrypt(self, key: bytes, nonce: bytes, ad: bytes, plaintext: bytes) -> bytes:
        """The ciphertext, then the tag."""
        state = bytearray(self.aead_iv.to_bytes(8, self.byte_order) + key + nonce)
        self._permute(state, 12)
        add(state, key, STATE_BYTES - len(key))

        if ad:
            for block in blocks(ad, self.rate):
                self._absorb(state, block, self.rate)
                self._permute(state, self.block_rounds)
        state[-1] ^= 0x01 if self.byte_order == "big" else 0x80

        ciphertext = bytearray()
        for block in blocks(plaintext, self.rate):
            self._absorb(state, block, self.rate)
            ciphertext += state[: len(block)]
            if len(block) == self.rate:
                self._permute(state, self.block_rounds)

        add(state, key, self.rate)
        self._permute(state, 12)
        add(state, key, STATE_BYTES - len(key))
        return bytes(ciphertext + state[-self.TAG_BYTES :])

    def hash(self, message: bytes) -> bytes:
        state = bytearray(self.hash_iv.to_bytes(8, self.byte_order).ljust(STATE_BYTES, b"\0"))
        for block in blocks(message, HASH_RATE):
            self._permute(state, 12)
            self._absorb(state, block, HASH_RATE)
        digest = bytearray()
        while len(digest) < DIGEST_BYTES:
            self._permute(state, 12)
            digest += state[:HASH_RATE]
        return bytes(digest)

    def _absorb(self, state: bytearray, block: bytes, rate: int) -> None:
        add(state, block)
        if len(block) < rate:
            state[len(block)] ^= 0x80 if self.byte_order == "big" else 0x01

    def _permute(self, state: bytearray, rounds: int) -> None:
        starts = range(0, STATE_BYTES, 8)
        lanes = [int.from_bytes(state[start : start + 8], self.byte_order) for start in starts]
        for number in range(12 - rounds, 12):
            lanes = apply_round(lanes, number)
        state[:] = b"".join(lane.to_bytes(8, self.byte_order) for lane in lanes)


ASCON_128 = Ascon(
    rate=8, block_rounds=6, aead_iv=0x80400C0600000000, hash_iv=0x00400C0000000100, byte_order="big"
)
ASCON_128A = Ascon(
    rate=16,
    block_rounds=8,
    aead_iv=0x80800C0800000000,
    hash_iv=0x00400C0000000100,
    byte_order="big",
)
ASCON_AEAD128 = Ascon(
    rate=16,
    block_rounds=8,
    aead_iv=0x00001000808C0001,
    hash_iv=0x0000080100CC0002,
    byte_order="little",
)
