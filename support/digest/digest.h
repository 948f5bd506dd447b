/* Digests of whole blocks of memory, for build IDs. */
#ifndef BINLITE_SUPPORT_DIGEST_DIGEST_H
#define BINLITE_SUPPORT_DIGEST_DIGEST_H

#include "support/span.h"

enum { MD5_SIZE = 16, SHA1_SIZE = 20, FINGERPRINT_SIZE = 20 };

typedef void digest_function(struct span bytes, uint8_t *digest);

digest_function md5, sha1;

/* Runs at the speed of memory. It tells files apart, but is no defence against a forger. */
digest_function fingerprint;

#endif
