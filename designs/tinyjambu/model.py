"""A reference model of TinyJAMBU-128, final round (v2). For checking hardware, not for secrets."""

KEY_BYTES = 16
NONCE_BYTES = 12
TAG_BYTES = 8

WORD_MASK = (1 << 32) - 1
SHORT_STEPS = 640
LONG_STEPS = 1024
FRAME_NONCE, FRAME_AD, FRAME_TEXT, FRAME_TAG = 1, 3, 5, 7


class State:
    """The 128-bit feedback shift register and its key."""

    def __init__(self, key: bytes) -> None:
        self.key = int.from_bytes(key, "little")
        self.bits = 0
        self.permute(0, LONG_STEPS)

    def permute(self, frame: int, steps: int) -> None:
        s = self.bits ^ frame << 36
        # The highest tap is bit 91, so 32 steps never read each other's feedback.
        for step in range(0, steps, 32):
            feedback = s ^ s >> 47 ^ ~(s >> 70 & s >> 85) ^ s >> 91 ^ self.key >> step % 128
            s = s >> 32 | (feedback & WORD_MASK) << 96
        self.bits = s

    def absorb(self, word: bytes) -> None:
        self.bits ^= int.from_bytes(word, "little") << 96 ^ len(word) % 4 << 32

    def keystream(self) -> bytes:
        return (self.bits >> 64 & WORD_MASK).to_bytes(4, "little")


def words(data: bytes) -> list[bytes]:
    return [data[start : start + 4] for start in range(0, len(data), 4)]


def encrypt(key: bytes, nonce: bytes, ad: bytes, plaintext: bytes) -> bytes:
    """The ciphertext, then the tag."""
    state = State(key)
    for frame, data in (FRAME_NONCE, nonce), (FRAME_AD, ad):
        for word in words(data):
            state.permute(frame, SHORT_STEPS)
            state.absorb(word)

    output = bytearray()
    for word in words(plaintext):
        state.permute(FRAME_TEXT, LONG_STEPS)
        output.extend(a ^ b for a, b in zip(word, state.keystream(), strict=False))
        state.absorb(word)

    for steps in LONG_STEPS, SHORT_STEPS:
        state.permute(FRAME_TAG, steps)
        output += state.keystream()
    return bytes(output)
