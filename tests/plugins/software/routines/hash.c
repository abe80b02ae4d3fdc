int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
    *out = (unsigned char)length;
    return 0;
}
