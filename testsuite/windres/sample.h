/* A header's declarations are no part of the script that includes it. */
#define IDS_TITLE 1
int title_length(void);
