#ifndef XBENCH_RANDOMBYTES_H
#define XBENCH_RANDOMBYTES_H
#define randombytes xbench_randombytes
void randombytes(unsigned char *out, unsigned long long length);
#endif
