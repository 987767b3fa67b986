/* Text as editors save it. */
#pragma once

/* Some put it before UTF-8. */
#define GB_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Cuts white space off the end, in place, and gives the text without leading spaces and tabs. */
char *plain_text_trim(char *text);
