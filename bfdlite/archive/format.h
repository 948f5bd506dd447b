/* The stored form of an archive, which its reader and its writer share. */
#ifndef BINLITE_BFDLITE_ARCHIVE_FORMAT_H
#define BINLITE_BFDLITE_ARCHIVE_FORMAT_H

#define ARCHIVE_MAGIC "!<arch>\n"
#define ARCHIVE_THIN_MAGIC "!<thin>\n"
#define ARCHIVE_HEADER_END "`\n"

#define ARCHIVE_INDEX_32_NAME "/"
#define ARCHIVE_INDEX_64_NAME "/SYM64/"
#define ARCHIVE_LONG_NAMES_NAME "//"

enum { ARCHIVE_MAGIC_SIZE = 8, ARCHIVE_MEMBER_ALIGNMENT = 2 };

/* Every field is text, padded with spaces. The mode is octal and the other numbers are decimal. */
struct archive_header {
  char name[16];
  char time[12];
  char owner[6];
  char group[6];
  char mode[8];
  char size[10];
  char end[2];
};

#endif
