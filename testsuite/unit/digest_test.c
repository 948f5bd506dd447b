/* The digests, at the lengths where their padding changes, and at one for the processor's own
   instructions. */
#include "support/digest/digest.h"
#include "testsuite/unit/unit.h"

/* Of the bytes 0, 7, 14 and so on. */
static const struct {
  size_t length;
  const char *md5, *sha1;
} known[] = {
    {0, "d41d8cd98f00b204e9800998ecf8427e", "da39a3ee5e6b4b0d3255bfef95601890afd80709"},
    {55, "8d24280288a696559fd8d5aa1b6d8c6e", "aecd1643c9903b9bae8cb94f53c50f8a4e18605b"},
    {56, "ef2c72b7254c92459e498eddd4ace573", "f5d65c621c02cc8e785159feff8088e3072da1bc"},
    {64, "a2fcb39a253b9b785b1f97518fa37683", "1e17ae1fc093e5daca033553c97a5192ca164486"},
    {1000, "de809ff794e91b68f9e91a2b7030bcb0", "38f3aa587f4aa04965a359f9151092759b3a4c2a"},
    {100000, "8cb7f568752be648376cd32a342006af", "db6498cdec44effeaa7284401972c6af8645d842"},
};

static uint8_t bytes[100000];

static bool digest_is(digest_function *digest, size_t length, const char *hex) {
  uint8_t result[SHA1_SIZE];
  char text[2 * SHA1_SIZE + 1] = "";
  digest((struct span){bytes, length}, result);
  for (size_t i = 0; i < strlen(hex) / 2; i++)
    snprintf(text + 2 * i, sizeof text - 2 * i, "%02x", result[i]);
  return same_text(text, hex);
}

static bool fingerprint_sees_every_byte(void) {
  enum { SIZE = 1000 };
  uint8_t before[FINGERPRINT_SIZE], after[FINGERPRINT_SIZE];
  for (size_t i = 0; i < SIZE; i++) {
    fingerprint((struct span){bytes, SIZE}, before);
    bytes[i] ^= 1;
    fingerprint((struct span){bytes, SIZE}, after);
    if (memcmp(before, after, sizeof before) == 0)
      return false;
  }
  return true;
}

int main(void) {
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (uint8_t)(i * 7);
  bool md5_holds = true, sha1_holds = true;
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    md5_holds &= digest_is(md5, known[i].length, known[i].md5);
    sha1_holds &= digest_is(sha1, known[i].length, known[i].sha1);
  }
  check("MD5 gives the known digests", md5_holds);
  check("SHA-1 gives the known digests", sha1_holds);
  check("a change to any byte changes the fingerprint", fingerprint_sees_every_byte());
  return 0;
}
