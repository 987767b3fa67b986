#include "common/plain_text.h"

#include <ctype.h>
#include <string.h>

char *plain_text_trim(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t");
}
